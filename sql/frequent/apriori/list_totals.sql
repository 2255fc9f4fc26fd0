-- One row: the pairs that the baskets hold in all, and the mean width.
select coalesce(sum(len(ranks) * (len(ranks) - 1) // 2), 0), coalesce(avg(len(ranks)), 0)
from {{ lists }}
