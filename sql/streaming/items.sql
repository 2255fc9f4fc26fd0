-- One row per item that some line has, as inputs/items.sql gives them, and its slot.
select (row_number() over (order by line_count desc, item asc))::integer as rank, item, line_count, slot
from {{ slots }}
where line_count > 0
