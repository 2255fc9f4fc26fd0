-- One row per set that reached the floor in some chunk. In the others its count is under the
-- floor, which may rule it out. If not, it is unsettled, and must be counted.
select
    slots,
    if(missing = 0, total, null) as count,
    missing > 0 and total + missing * (floor - 1) >= min_count as is_unsettled,
    {{ passes }} as passes
from (select slots, sum(count)::bigint as total, {{ chunks }} - count(*) as missing from {{ found }} group by slots)
inner join {{ limits }} on slot = slots[-1]
