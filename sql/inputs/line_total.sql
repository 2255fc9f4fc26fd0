select sum(line_count)::bigint, sum(row_count)::bigint from {{ baskets }}
