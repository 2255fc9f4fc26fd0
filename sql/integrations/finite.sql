-- One row per row of the table. BI tools fail on infinity and NaN, so a measure has NULL instead.
select
{% for column in columns %}
    {% if column in measures %}
    if(isfinite({{ column | name }}), {{ column | name }}, null) as {{ column | name }},
    {% else %}
    {{ column | name }},
    {% endif %}
{% endfor %}
from {{ table }}
