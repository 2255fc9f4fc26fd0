-- One row: the pairs that the baskets hold in all, and the mean width.
select coalesce(sum(width * (width - 1) // 2), 0), coalesce(avg(width), 0) from {{ baskets }}
