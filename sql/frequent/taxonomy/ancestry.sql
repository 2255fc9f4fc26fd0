-- One row per node and ancestor of it: a node that every item under it counts for too.
with totals as (select node, count(*) as items from {{ parents }} group by node)

select low.node, high.node as ancestor
from {{ parents }} as low
inner join {{ parents }} as high on low.rank = high.rank and low.node <> high.node
inner join totals on totals.node = low.node
group by low.node, high.node, totals.items
having count(*) = totals.items
