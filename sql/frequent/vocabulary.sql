-- One row per item that may be frequent. Sorting codes sorts their items.
select rank, (row_number() over (order by item asc))::integer as code, item
from {{ items }}
where line_count >= {{ min_count }}
