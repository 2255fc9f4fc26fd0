-- One row per set, with its count.
select sets.* exclude (id), counts.count, {{ passes }} as passes
from {{ sets }} as sets
inner join {{ counts }} as counts using (id)
