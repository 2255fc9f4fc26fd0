{% from 'profiling/macros.sql' import as_number %}
-- One row per bar of the histogram that has values, with its part of the moments and the outliers.
select
    least(floor((number - {{ start }}) / {{ width }} + 1e-9), {{ bars - 1 }})::integer as bar,
    sum(count)::bigint,
    sum(count * deviation * deviation),
    sum(count * deviation * deviation * deviation),
    sum(if(number < {{ fences[0] }} or number > {{ fences[1] }}, count, 0))::bigint
from (
    select count, number, (number - {{ mean }}) / {{ width }} as deviation
    from (
        select count, {{ as_number('value' | name, attribute.scale, none) }} as number
        from {{ attribute.counts }}
    )
)
group by bar
