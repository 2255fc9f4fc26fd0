-- One row per code, in order.
select segment::bigint as segment, line_count from {{ items }} where code is not null order by code asc
