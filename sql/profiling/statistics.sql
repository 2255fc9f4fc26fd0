{# An attribute's statistics, from the counts of its values. #}
{% from 'profiling/macros.sql' import as_number, as_text, place %}

{% macro bad_weights(rows, weight) %}
select count(*) from {{ rows }} where {{ weight }} < 0
{% endmacro %}

{% macro bars(attribute, most) %}
-- One row per value among the most common, in their own order if they have one.
select {{ as_text('value' | name, attribute.scale) }}, count
from (
    select value, count, {{ place(attribute) }} as place
    from {{ attribute.counts }}
    order by count desc, place asc
    limit {{ most }}
)
order by {% if attribute.kind != 'ordinal' and not attribute.is_measured %}count desc, {% endif %}place asc
{% endmacro %}

{% macro modes(attribute, names) %}
-- One row per attribute of this one's batch in which a value repeats: the modes in order, and the
-- count of each. They can be millions, so they stay in SQL.
select
    {{ names }}[slot + 1] as attribute,
    list_transform(
        list_sort(list({{ place(attribute) }})),
        lambda mode: {% if attribute.order %}{{ attribute.order }}[mode::bigint]{% else %}{{ as_text('mode' | name, attribute.scale) }}{% endif %}

    ) as modes,
    max(count) as mode_count
from {{ attribute.batch }}
semi join (select slot, max(count) as count from {{ attribute.batch }} where count > 1 group by slot) using (slot, count)
group by slot
{% endmacro %}

{% macro centre(attribute, slice_width, ranks, cut, weighted) %}
{% set count = attribute.count %}
-- One row: the values at these ranks, and the means. Only the slices of the range that hold one of
-- the ranks are sorted. Any other slice stands as one value, its mean.
with numbers as not materialized (
    select *, floor((number / 2 - {{ attribute.low / 2 }}) / {{ slice_width }})::integer as slice
    from (
        select *, {{ as_number('value' | name, attribute.scale, attribute.order) }} as number
        from {{ attribute.counts }}
    )
),

slices as materialized (
    select
        *,
        len(list_filter({{ ranks }}, lambda rank: rank >= upto - count and rank < upto)) > 0 as is_needed
    from (
        select
            slice,
            sum(count)::bigint as count,
            fsum(number * count) / sum(count) as number,
            (sum(sum(count)) over (order by slice asc))::bigint as upto
        from numbers
        group by slice
    )
),

ranked as (
    select number, count, (sum(count) over (order by slice asc, number asc))::bigint as upto
    from (
        select slice, number, count from numbers
        where slice in (select slice from slices where is_needed)
        union all
        select slice, number, count from slices where not is_needed
    )
)

select
    [{% for rank in ranks %}arg_min(number, upto) filter (where upto > {{ rank }}), {% endfor %}],
    fsum(number * count) / {{ count }},
    fsum(number * greatest(least(upto, {{ count - cut }}) - greatest(upto - count, {{ cut }}), 0))
        / {{ count - 2 * cut }},
    {% if weighted %}(select fsum(number * weight) / nullif(fsum(weight), 0) from numbers){% else %}null{% endif %}

from ranked
{% endmacro %}

{# A sum of doubles, to 62 binary places. As whole numbers they add up alike in any order. Terms are
   too large for that only if the mean has overflowed, or a huge constant is a rounding off its mean. #}
{% macro steady_sum(term) -%}
if(
        max(abs({{ term }})) < {{ 2.0 ** 62 }},
        sum(try_cast(trunc({{ term }}) as bigint))
        + sum(try_cast(({{ term }} - trunc({{ term }})) * {{ 2.0 ** 62 }} as bigint)) / {{ 2.0 ** 62 }},
        sum({{ term }})
    )
{%- endmacro %}

{% macro spread(start, width, bars, fences, mean, attribute) %}
-- One row per bar of the histogram that has values, with its part of the moments and the outliers.
select
    least(floor((number - {{ start }}) / {{ width }} + 1e-9), {{ bars - 1 }})::integer as bar,
    sum(count)::bigint,
    {{ steady_sum('count * deviation * deviation' | safe) }},
    {{ steady_sum('count * deviation * deviation * deviation' | safe) }},
    sum(if(number < {{ fences[0] }} or number > {{ fences[1] }}, count, 0))::bigint
from (
    select count, number, (number - {{ mean }}) / {{ width }} as deviation
    from (
        select count, {{ as_number('value' | name, attribute.scale, none) }} as number
        from {{ attribute.counts }}
    )
)
group by bar
{% endmacro %}

{% macro rows(rows, structure, modes) %}
-- One row per attribute.
select
    statistics.* exclude (modes, mode_count, modality),
    coalesce(modes.modes, []) as modes,
    modes.mode_count,
    [null, 'unimodal', 'bimodal', 'trimodal', 'multimodal'][least(coalesce(len(modes.modes), 0), 4) + 1] as modality
from (select unnest(from_json({{ rows }}, {{ structure }}), max_depth := 2)) as statistics
left join (
{% for table in modes %}
    select * from {{ table }} union all
{% endfor %}
    select null::varchar, null::varchar[], null::bigint where false
) as modes(attribute, modes, mode_count) using (attribute)
order by position asc
{% endmacro %}
