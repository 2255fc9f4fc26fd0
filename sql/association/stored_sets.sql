-- One row per frequent itemset.
select
    codes,
    len(codes)::tinyint as size,
    count,
    segment,
    basket_count,
    is_wanted,
{% for column in sides %}
    {{ column | name }},
{% endfor %}
from {{ itemsets }}
