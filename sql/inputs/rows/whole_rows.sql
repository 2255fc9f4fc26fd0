-- One row per row of the source, with NULL for a missing value, and whether it fails `where`.
select
{% for column in columns %}
    {% if missing and column in texts %}
    if(list_contains({{ missing }}, trim({{ column }}::varchar)), null, {{ column }}) as {{ column }},
    {% else %}
    {{ column }},
    {% endif %}
{% endfor %}
{% if row_number %}
    {{ row_number }} as {{ numbered_as }},
{% endif %}
    {% if where %}{{ where }} is not true{% else %}false{% endif %} as {{ is_skipped }}
from {{ source }}
