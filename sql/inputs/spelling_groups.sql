{% from 'inputs/macros.sql' import folded %}
-- One row per item that has several spellings, the most common first, with the number of such items.
with spelled as (select item, rank, {{ folded('item' | name) }} as folded from {{ items }})

select list(item order by rank asc), count(*) over ()
from spelled
where folded in (select folded from spelled group by folded having count(*) > 1)
group by folded
order by min(rank) asc
limit {{ most }}
