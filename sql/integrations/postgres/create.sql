create table {{ table }} (
{% for column, type in columns.items() %}
    {{ column | name }} {{ type }}{% if not loop.last %},{% endif %}

{% endfor %}
)
