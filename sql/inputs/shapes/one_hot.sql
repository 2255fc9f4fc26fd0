{% from 'inputs/macros.sql' import is_present %}
list_filter(
    [
{% for column, type in types.items() %}
        if({{ is_present(column | name, type, yes) }}, {{ column }}, null),
{% endfor %}
    ]::varchar[],
    lambda cell: cell is not null
){% if present %} || {{ present | name }}{% endif %}
