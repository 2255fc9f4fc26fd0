{% if version %}
{% for column, entry in columns.items() if entry.get('since', 1) > version %}
alter table {{ table }} add column if not exists {{ column | name }} {{ entry.type | safe }};
{% endfor %}
{% else %}
create table {{ table }} (
{% for column, entry in columns.items() %}
    {{ column | name }} {{ entry.type | safe }},
{% endfor %}
);
{% endif %}
{% with column = 'run_id' %}
{% include 'catalog/mark.sql' %};
{% endwith %}
comment on table {{ table }} is {{ comment }};
{% for column, entry in columns.items() %}
comment on column {{ table }}.{{ column | name }} is {{ entry.comment }};
{% endfor %}
