-- One row per frequent item, with the number of baskets that hold it.
select rank, count as held
from {{ tally.sets }}
inner join {{ items }} on slot = slots[1]
where len(slots) = 1 and count >= {{ tally.threshold }}
