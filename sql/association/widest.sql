-- One row per segment, with the most items in one basket.
select segment, max(width) as widest
from (
    select segment, count(distinct rank) as width
    from {{ baskets.lines }}
    inner join {{ baskets.items }} using (rank)
    group by segment, basket
)
group by segment
