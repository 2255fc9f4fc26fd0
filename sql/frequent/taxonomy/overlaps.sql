-- One row per two nodes that share a product, so that one line can meet both.
select distinct low.node, high.node as other
from {{ parents }} as low
inner join {{ parents }} as high on low.rank = high.rank and low.node < high.node
