-- One row per line of a made-up basket for each segment, as wide as its widest.
select segment as basket, rank
from {{ items }}
inner join (select segment, max(widest) as widest from {{ widest }} group by segment) using (segment)
qualify row_number() over (partition by segment order by rank asc) <= widest
