-- One row per line, with its part. The 64 baskets of a bitmap's word stay together. In this order,
-- a scan for one part skips the others.
select *, ((basket >> 6) % {{ parts }})::integer as part from {{ lines }} order by part asc
