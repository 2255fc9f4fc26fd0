-- One row per line of an item that matters, by slot.
select basket::uinteger as basket, slot::uinteger as slot
from {{ lines }} as lines
inner join (
    select item, slot
    from {{ slots }}
    where line_count >= {{ least }}{% if within %} and slot in (select unnest(slots) from {{ within }}){% endif %}

) using (item)
