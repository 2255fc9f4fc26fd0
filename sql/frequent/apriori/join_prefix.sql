-- One row per candidate from two frequent itemsets that differ only in their last item.
select low.rowid as parent_id, high.item
from {{ levels[-1] }} as low
inner join {{ levels[-1] }} as high
    on low.parent_id = high.parent_id and low.item > high.item
where low.count >= {{ min_count }} and high.count >= {{ min_count }}
