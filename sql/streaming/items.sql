-- One row per item that some line has, as inputs/items.sql gives them.
select (row_number() over (order by line_count desc, item asc))::integer as rank, item, line_count
from {{ slots }}
where line_count > 0
