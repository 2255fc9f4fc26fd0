{% from 'profiling/macros.sql' import as_number %}
-- One row per slot of the attribute's batch: the edges of ranges that hold about as many rows each.
-- A dominant value takes one of the ranges, and so comes twice; the other values share out the rest.
with numbers as not materialized (
    select slot, ranges, {{ as_number('value' | name, attribute.scale, none) }} as number, count
    from {{ attribute.batch }}
    inner join (select unnest({{ slots }}) as slot, unnest({{ ranges }}) as ranges) using (slot)
),

totals as (
    select slot, ranges, sum(count) as total, max(count) as most
    from numbers
    group by slot, ranges
),

dominant as (
    select slot, min(number) as peak, any_value(most) as peak_count
    from numbers
    inner join totals using (slot, ranges)
    where count = most and count * least(ranges, 3) > total
    group by slot
),

placed as (
    select
        slot,
        number,
        -- A value goes where the middle of its rows falls.
        floor(
            (sum(count) over (partition by slot order by number asc) - count / 2)
            * (ranges - (peak is not null)::integer)
            / (total - coalesce(peak_count, 0))
        ) as part,
        number > peak as is_above
    from numbers
    inner join totals using (slot, ranges)
    left join dominant using (slot)
    where number is distinct from peak
),

starts as (
    select slot, min(number) as number
    from placed
    group by slot, part, is_above
    qualify row_number() over (partition by slot, is_above order by part asc) > 1
)

select slot, list(number order by number asc)
from (select slot, number from starts union all select slot, peak from dominant, range(2))
group by slot
