-- The count of the first itemset that `top` has no room for.
select count from {{ sets }} where len(slots) > 1 order by count desc limit 1 offset {{ top }}
