-- For each number of sure extensions, the parents that have that many.
-- An item costs a parent the baskets that lack it. While the costs add up to no more than the
-- parent can spare, every combination of those items with the parent is frequent.
with costs as (
    select
        parent_id,
        parent_count - {{ min_count }} as spare,
        sum(parent_count - count) over (
            partition by parent_id order by count desc rows unbounded preceding
        ) as cost
    from {{ levels[-1] }}
    where count >= {{ min_count }}
)

select extensions, count(*)
from (select count(*) as extensions from costs where cost <= spare group by parent_id)
group by extensions
