{% from 'frequent/macros.sql' import per_segment %}
-- One row per candidate whose subsets of one item fewer are all frequent.
-- A set is found by its fingerprint, the XOR of its items' hashes, so XOR also takes an item out.
-- A collision could only let a hopeless candidate through to be counted; it can never lose one.
with frequent as materialized (
    select fingerprint from {{ level.itemsets }} where count >= {{ per_segment(min_counts) }}
)

select *
from {{ candidates }}
where
{% for place in range(1, level.size + 1) %}
    {%+ if not loop.first %}and {% endif %}xor(fingerprint, hash(item_{{ place }})) in (select fingerprint from frequent)
{% endfor %}
