{% from 'frequent/macros.sql' import numbers %}
{% from 'sequential/macros.sql' import is_named %}
{% from 'sequential/rules/choosing.sql' import item_counts, log_limit %}
{% from 'statistics/tails.sql' import log_normal_tail %}
-- One row per pair of items that reaches its segment's floor and may be significant. These sums
-- carry rounding errors, so the test is a little lenient. ranked.sql makes the real one.
with pairs as (
    select antecedent, consequent, sum(count)::bigint as count, sum(excess) / sqrt(sum(squares)) + 0.01 as z
    from {{ found }}
    group by antecedent, consequent
    having sum(excess) > 1e-9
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
    later.count as consequent_count
from pairs
inner join items as earlier on earlier.code = antecedent
inner join items as later on later.code = consequent
where pairs.count >= {{ numbers(events.floors) }}[earlier.segment + 1]
    and {{ log_normal_tail('z') }} <= {{ log_limit(level, '2', 'earlier.item_count') }}
{% if events.include %}
    and (earlier.is_included or later.is_included)
{% endif %}
