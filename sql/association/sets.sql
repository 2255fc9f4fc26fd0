-- One row per frequent itemset.
select
    fingerprint,
    codes,
    len(codes)::tinyint as size,
    count,
    segment,
    basket_count,
    flags_shared,
    is_wanted,
{% for column in sides %}
    {{ column | name }},
{% endfor %}
from {{ itemsets }}
