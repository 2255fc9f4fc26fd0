-- One row. Element c of each list belongs to the item whose code is c.
select
{% for column in ['item', 'label', 'fingerprint', 'count', 'segment', 'basket_count', 'flags'] %}
    list({{ column | name }} order by code asc) as {{ (column + '_of') | name }},
{% endfor %}
from {{ rows }}
