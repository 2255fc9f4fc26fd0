-- One row per frequent item.
select item, label, count, count::double / {{ basket_count }} as support
from {{ dictionary }}
where count is not null
order by count desc, code asc
