-- One row: the most lines that the counting will be given.
select coalesce(sum(line_count), 0)::bigint
from {{ items }}
where {{ with_rare }} or code is not null
