{% from 'frequent/apriori/levels.sql' import codes, merged_codes %}
{% from 'frequent/macros.sql' import per_segment %}
-- One row per candidate: a frequent itemset, and a frequent item that is commoner than all of its
-- own. Each item of a candidate of k items must lie in at least k - 1 itemsets of the level.
with frequent as (select * from {{ level.itemsets }} where count >= {{ per_segment(min_counts) }}),

members as (select id, unnest({{ codes(level.size) }}) as code from frequent),

usable as (select code from members group by code having count(*) >= {{ level.size }})

select
    low.id as parent_id,
    low.segment,
    high.last_item,
    high.last_code,
    {{ merged_codes(level.size) }},
    xor(low.fingerprint, hash(high.last_code)) as fingerprint,
    low.count as parent_count,
    false as is_perfect
from frequent as low
inner join {{ items }} as high on low.segment = high.segment and low.last_item > high.last_item
where
    high.last_code in (select code from usable)
    and low.id not in (select id from members anti join usable using (code))
