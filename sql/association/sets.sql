-- One row per frequent itemset.
select
    fingerprint,
    codes,
    len(codes)::tinyint as size,
    count,
{% for column in sides %}
    {{ column | name }},
{% endfor %}
from {{ itemsets }}
