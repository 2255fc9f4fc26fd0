-- One row per item and node that a line of it counts for.
select node as rank, node from {{ own }}
union
select rank, node from {{ links }} inner join {{ nodes }} on text = ancestor
