-- One row per frequent itemset.
select
    fingerprint,
    codes,
    len(codes)::tinyint as size,
    count,
    segment,
    basket_count,
    is_wanted,
{% for column in sides if column != 'fingerprint' %}
    {{ column | name }},
{% endfor %}
from {{ itemsets }}
