-- For each number of sure extensions, the parents that have that many.
-- An item costs a parent the baskets that lack it. While the costs add up to no more than the
-- parent can spare, every combination of those items with the parent is frequent.
with costs as (
    select
        child.parent_id,
        parent.count - {{ min_count }} as spare,
        sum(parent.count - child.count) over (
            partition by child.parent_id order by child.count desc rows unbounded preceding
        ) as cost
    from {{ levels[-1] }} as child
    inner join {{ levels[-2] }} as parent on parent.rowid = child.parent_id
)

select extensions, count(*)
from (select count(*) as extensions from costs where cost <= spare group by parent_id)
group by extensions
