{% from 'frequent/apriori/macros.sql' import codes, extended %}
-- One row per candidate from a frequent itemset and a later frequent item. Every item of a
-- k-candidate must lie in at least k - 1 frequent itemsets of the level before.
{% set size = levels | length %}
with members as (
    select key, unnest([{{ codes(size) }}]) as code from {{ levels[-1] }} where count >= {{ min_count }}
),

usable as (
    select code from members group by code having count(*) >= {{ size }}
)

select
    {{ extended(size, vocabulary) }},
{% if inline %}
    low.bits as parent_bits,
    high.bits as item_bits,
{% endif %}
    false as is_free
from {{ levels[-1] }} as low
inner join {{ levels[0] }} as high on low.item > high.item
where
    high.code in (select code from usable)
    and low.key in (
        select key from members semi join usable using (code) group by key having count(*) = {{ size }}
    )
