-- The count of the first itemset that `top` has no room for.
select count
from ({% for level in levels %}select count from {{ level }}{% if not loop.last %} union all {% endif %}{% endfor %})
where count is not null
order by count desc
limit 1 offset {{ top }}
