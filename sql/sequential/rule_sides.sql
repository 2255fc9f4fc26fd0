-- One row per step of each pattern that is a side of a kept sequence's rule, in order.
select size, unnest(steps) as step, generate_subscripts(steps, 1) as place
from {{ found }}
where codes in (select unnest([codes[:-2], codes[-1:]]) from {{ kept }})
order by size asc, id asc, place asc
