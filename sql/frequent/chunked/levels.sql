-- One row per size: its frequent sets, its candidates, those ruled out uncounted, and the passes.
select len(slots) as size, count(*) filter (where count >= min_count), count(*), count(*) - count(count), max(passes)
from {{ counted }}
inner join {{ limits }} on slot = slots[-1]
group by size
order by size asc
