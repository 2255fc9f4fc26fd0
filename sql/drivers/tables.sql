{% from 'frequent/macros.sql' import as_uuid %}
{% from 'statistics/tails.sql' import log_normal_tail %}

{# The chance of a z score this far from 0, on either side. #}
{% macro two_tailed(z) -%}
least(2 * exp({{ log_normal_tail(z) }}), 1)
{%- endmacro %}

{% macro drivers(found, described, place) %}
-- One row per driver that has such a `place`: a position, or a rank in the shortlist.
select
    segment,
    rank::bigint as rank,
    nullif(position, 0)::bigint as position,
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
    items,
    label,
    len(items)::integer as size,
    found.count::bigint as count,
    mean,
    overall_mean,
    score,
    found.count * (mean - overall_mean) as impact,
    baseline_mean,
    {{ two_tailed('z') }} as baseline_p_value,
    round(test_value, 9) as test_value,
    round(control_value, 9) as control_value,
    round(largest_value, 9) as largest_value,
    unexpected,
    {{ two_tailed('value_z') }} as unexpected_p_value
from {{ found }} as found
inner join {{ described }} using (segment, codes)
where found.{{ place | name }} > 0
order by segment asc, found.{{ place | name }} asc
{% endmacro %}

{% macro uncounted(vocabulary) %}
-- One row per item. No column of a driver needs its items' own counts.
select code, null::bigint as count from {{ vocabulary }}
{% endmacro %}

{% macro lopsided(drivers) %}
-- The first few shortlisted drivers in which one basket is over half of the change.
select label, largest_value, unexpected from {{ drivers }} where 2 * largest_value > abs(unexpected) limit 3
{% endmacro %}

{% macro shortlist_length(found) %}
select count(*) from {{ found }} where rank > 0
{% endmacro %}
