-- The same rows, with some columns in wider types.
select * replace (
{% for column, type in types.items() %}
    {{ column | name }}::{{ type | safe }} as {{ column | name }}{% if not loop.last %},{% endif %}

{% endfor %}
)
from {{ rows }}
