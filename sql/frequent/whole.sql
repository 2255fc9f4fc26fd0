{% from 'inputs/macros.sql' import key_columns %}
{# `columns` are those of `by` that describe the baskets. #}

{% macro explained(counts) %}
-- One row: how much of the error in guessing a line's class goes away once its item is known.
with counts as (select * from {{ counts }} qualify sum(lines) over (partition by rank) > 1)

select 1 - (
    select sum(errors) from (select sum(lines) - max(lines) as errors from counts group by rank)
) / nullif(sum(lines) - max(lines), 0)
from (select sum(lines) as lines from counts group by class)
{% endmacro %}

{% macro key_count(keys, key_count) %}
select count(distinct row({{ key_columns(key_count) }})) from {{ keys }}
{% endmacro %}

{% macro numbers(lines, columns, keys, key_count) %}
-- One row per part of a basket.
select
    basket,
    (dense_rank() over (order by {% for column in columns %}{{ column }}, {% endfor %}{{ key_columns(key_count) }}) - 1)::integer as whole
from (select distinct basket, {% for column in columns %}{{ column }}, {% endfor %} from {{ lines }})
inner join {{ keys }} using (basket)
{% endmacro %}

{% macro count(numbers) %}
select max(whole) + 1 from {{ numbers }}
{% endmacro %}

{% macro renumbered(lines, numbers) %}
select lines.* replace (whole as basket) from {{ lines }} as lines inner join {{ numbers }} using (basket)
{% endmacro %}

{% macro segment_sizes(lines, width, whole) %}
-- One row per segment, with all the whole baskets that agree with it in the `columns`.
{% set segment %}{% for place in range(1, width + 1) %}carried_{{ place }}, {% endfor %}{% endset %}
select distinct
    {{ segment }}
    count(distinct whole) over (partition by {% for column in whole.basket_columns %}{{ column }}, {% endfor %}1) as basket_count
from (select distinct basket, {{ segment }} from {{ lines }})
inner join {{ whole.numbers }} using (basket)
{% endmacro %}

{% macro merged_segments(segments, columns) %}
-- One row per segment, under the first number of those that share its baskets.
select
    * replace (min(segment) over (partition by {% for column in columns %}{{ column }}, {% endfor %}1) as segment),
    segment as own_segment
from {{ segments }}
{% endmacro %}

{% macro merged_sets(sets, segments) %}
select sets.* replace (segments.segment as segment)
from {{ sets }} as sets
inner join {{ segments }} as segments on segments.own_segment = sets.segment
{% endmacro %}
