-- One row: the count of the first set for which `top` has no room, or NULL.
select max(count)
from (select count from {{ sets }} where len(slots) >= 2 order by count desc offset {{ top }})
