{% from 'profiling/macros.sql' import as_number %}
{% set count = attribute.count %}
-- One row: the quartiles, by linear interpolation, and the means. Among many values, only the slices
-- of the range that hold a quartile or an end of the trimmed values are sorted; any other stands as one.
with numbers as not materialized (
    select *, floor((number / 2 - {{ attribute.low / 2 }}) / {{ slice_width }})::integer as slice
    from (
        select *, {{ as_number('value' | name, attribute.scale, attribute.order) }} as number
        from {{ attribute.counts }}
    )
),

{% if is_sliced %}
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
{% endif %}

ranked as (
    select number, count, (sum(count) over (order by slice asc, number asc))::bigint as upto
{% if is_sliced %}
    from (
        select slice, number, count from numbers
        where slice in (select slice from slices where is_needed)
        union all
        select slice, number, count from slices where not is_needed
    )
{% else %}
    from numbers
{% endif %}
)

select
    [{% for rank in ranks %}arg_min(number, upto) filter (where upto > {{ rank }}), {% endfor %}],
    fsum(number * count) / {{ count }},
    fsum(number * greatest(least(upto, {{ count - cut }}) - greatest(upto - count, {{ cut }}), 0))
        / {{ count - 2 * cut }},
    {% if weighted %}(select fsum(number * weight) / nullif(fsum(weight), 0) from numbers){% else %}null{% endif %}

from ranked
