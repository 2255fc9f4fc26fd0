-- One row per chunk of about `size` events: its first and last object, and its events.
select min(object), max(object), sum(event_count)::bigint
from (select *, sum(event_count) over (order by object asc) - event_count as before from {{ sizes }})
group by before // {{ size }}
order by min(object) asc
