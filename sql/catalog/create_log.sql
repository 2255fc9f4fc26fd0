create table {{ table }} (
{% for column, entry in columns.items() %}
    {{ column | name }} {{ entry.type | safe }},
{% endfor %}
);
comment on table {{ table }} is {{ comment }};
{% for column, entry in columns.items() %}
comment on column {{ table }}.{{ column | name }} is {{ entry.comment }};
{% endfor %}
