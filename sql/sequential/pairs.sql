{% from 'frequent/macros.sql' import numbers %}
{% from 'sequential/rules.sql' import evidence, is_confident %}
{% from 'sequential/shortlist.sql' import item_counts, log_limit %}
{% from 'statistics/tails.sql' import log_normal_tail %}
{# Under `top`, the shortlist also draws on every pair of items. #}

{# One row per pair of items that reaches its segment's floor, is confident and may be significant.
   These sums carry rounding errors, so they are given a margin. shortlist.sql makes the real test. #}
{% macro promising(found, counts, events, least, level) -%}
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
    select *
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
{% if events.has_include %}
    and (earlier.is_included or later.is_included)
{% endif %}
{%- endmacro %}

{# One row for each of a segment's `width` strongest pairs that are not yet among the rules, and
   that are no weaker than the last rule of a full shortlist. #}
{% macro contenders(pairs, rules, chosen, length, width) -%}
select pairs.* exclude (most_evidence)
from {{ pairs }} as pairs
left join (select rule.segment, rule.evidence as filled_at from {{ chosen }} where rank = {{ length }}) using (segment)
anti join {{ rules }} as rules using (codes)
where most_evidence >= coalesce(filled_at, 0)
qualify row_number() over (partition by segment order by most_evidence desc) <= {{ width }}
{%- endmacro %}
