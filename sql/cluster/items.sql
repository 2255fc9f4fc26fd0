-- One row per item of any part, ranked as inputs/items.sql ranks them.
select (row_number() over (order by line_count desc, item asc))::integer as rank, item, line_count
from (select item, sum(line_count)::bigint as line_count from {{ stock }} group by item)
