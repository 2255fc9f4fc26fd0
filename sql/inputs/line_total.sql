select sum(line_count)::bigint from {{ baskets }}
