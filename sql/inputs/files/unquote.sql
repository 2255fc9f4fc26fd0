-- One row per record. Where numbers and text mix, both are text.
select
{% for column, type in types.items() %}
    {% if type == 'JSON' %}
    {{ column | name }} ->> '$' as {{ column | name }},
    {% elif type == 'JSON[]' %}
    list_transform({{ column | name }}, lambda value: (value ->> '$')) as {{ column | name }},
    {% else %}
    {{ column | name }},
    {% endif %}
{% endfor %}
from {{ records }}
