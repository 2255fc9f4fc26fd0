{% set columns = ['rank', 'item', 'label', 'fingerprint', 'count', 'segment', 'basket_count', 'flags'] %}
-- One row. Element c of each list belongs to the item whose code is c. One sort serves them all.
select
{% for column in columns %}
    list_select({{ column | name }}, by_code) as {{ (column + '_of') | name }},
{% endfor %}
from (
    select
        list_grade_up(list(code), 'asc') as by_code,
{% for column in columns %}
        list({{ column | name }}) as {{ column | name }},
{% endfor %}
    from {{ rows }}
)
