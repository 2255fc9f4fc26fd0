-- A relation's rows, back in their own types.
select
{% for column, type in types.items() %}
    {{ column | name }}::{{ type | safe }} as {{ column | name }},
{% endfor %}
from {{ rows }}
