-- One row per segment and item that some basket holds. The rarest has the first key.
select segment, text, row_number() over (order by count(*) asc) as key
from {{ lines }}
group by segment, text
