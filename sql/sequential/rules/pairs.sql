{% from 'frequent/macros.sql' import numbers %}
{% from 'sequential/macros.sql' import is_named %}
{% from 'sequential/rules/choosing.sql' import evidence, is_confident, item_counts, log_limit %}
{% from 'statistics/tails.sql' import log_normal_tail %}
-- One row per pair of items that reaches its segment's floor, is confident and may be significant.
-- These sums carry rounding errors, so they are given a margin. ranked.sql makes the real test.
with pairs as (
    select
        antecedent,
        consequent,
        sum(count)::bigint as count,
        sum(followed) as followed,
        sum(found.excess) as excess,
        sum(found.excess) / sqrt(sum(squares)) + 0.01 as z
    from {{ found }} as found
    group by antecedent, consequent
    having sum(found.excess) > 1e-9
),

items as (
    select *, {{ is_named(events.include, events.item_type) }} as is_included
    from {{ events.items }}
    inner join {{ counts }} using (code)
    inner join ({{ item_counts(events) }}) using (segment)
)

select
    earlier.segment,
    [[antecedent + 1], [consequent + 1]] as codes,
    2 as size,
    pairs.count,
    earlier.count as antecedent_count,
    later.count as consequent_count,
    {{ evidence() }} * 1.0001 as most_evidence
from pairs
inner join items as earlier on earlier.code = antecedent
inner join items as later on later.code = consequent
where pairs.count >= {{ numbers(events.floors) }}[earlier.segment + 1]
    and {{ is_confident('pairs.count', 'earlier.count', least) }}
    and {{ log_normal_tail('z') }} <= {{ log_limit(level, '2', 'earlier.item_count') }}
{% if events.include %}
    and (earlier.is_included or later.is_included)
{% endif %}
