-- One row per pattern that is a side of a kept sequence's rule, in order.
select id
from {{ found }}
where codes in (select unnest([codes[:-2], codes[-1:]]) from {{ kept }})
order by id asc
