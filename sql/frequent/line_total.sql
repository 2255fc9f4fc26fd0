select coalesce(sum(line_count), 0)::bigint from {{ rows }}
