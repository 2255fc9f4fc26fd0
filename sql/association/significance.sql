{% from 'statistics/tails.sql' import log_normal_tail %}
{# Correcting a significance level for every rule that could have been formed. #}

{% macro widest(baskets) %}
-- One row per segment, with the most items in one basket.
select segment, max(width) as widest
from (
    select segment, count(distinct rank) as width
    from {{ baskets.lines }}
    inner join {{ baskets.items }} using (rank)
    group by segment, basket
)
group by segment
{% endmacro %}

{% macro corrections(dictionary, widest, by_segment, max_absent, max_size, log_splits) %}
-- One row per segment and size of rule: the logarithm of the number of tests that it shares the
-- significance level with. That is the number of sizes, times the rules that it could form.
with items as (
    select segment, count(count) as m from {{ dictionary }} group by segment
),

widths as (
{% if widest is none %}
    select segment, max(widest) as widest from {{ by_segment }} group by segment
{% else %}
    select 1 as segment, {{ widest }} as widest
{% endif %}
)

select
    segment,
    size,
    ln(greatest(least(widest + {{ max_absent }}, {{ max_size }}) - 1, 1))
    + lgamma(m + 1) - lgamma(size + 1) - lgamma(m - size + 1) + log_splits as log_tests
from items
inner join widths using (segment)
inner join (
    select unnest({{ log_splits }}) as log_splits, unnest(range(2, {{ log_splits | length + 2 }})) as size
) on size <= m
{% endmacro %}

{% macro beyond_baseline(rules, sets, corrections, log_level) %}
-- One row per rule that is significant against its baseline, or that has one stratum, and so has
-- only Fisher's test to pass.
select rules.*
from {{ rules }} as rules
inner join {{ sets }} as side on side.id = rules.consequent
inner join {{ corrections }} as corrections on corrections.segment = side.segment and corrections.size = rules.size
where baseline_z is null or {{ log_normal_tail('baseline_z') }} <= {{ log_level }} - log_tests
{% endmacro %}
