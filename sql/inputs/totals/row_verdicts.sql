-- One row per candidate in a table: whether it is a total, and whether it may be one. A few small
-- numbers add up by chance, so some total must sum at least three rows, and five cells.
with judged as (
    select
        source_row,
        is_named,
        bool_and(adds_up) as adds_up,
        max(row_count) as row_count,
        coalesce(sum(terms) filter (where terms > 1), 0) as terms,
        is_last and bool_or(is_greatest) as ends_with_greatest
    from {{ candidates }}
    inner join {{ sums }} using (place)
    group by source_row, is_named, is_last
)

select
    source_row,
    adds_up and row_count > 0 and bool_or(adds_up and row_count >= 3 and terms >= 5) over ()
        and (bool_and(adds_up) over () or (row_count >= 3 and terms >= 5 and ends_with_greatest)) as is_total,
    is_named and (
        (bool_and(adds_up) over named and max(row_count) over named > 1)
        or (ends_with_greatest and row_count > 1)
        or (ends_with_greatest and not adds_up and count(*) over named = 1)
    ) as may_be_total
from judged
window named as (partition by is_named)
