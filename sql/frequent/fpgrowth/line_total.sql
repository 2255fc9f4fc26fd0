select coalesce(sum(line_count), 0) from {{ vocabulary }}
