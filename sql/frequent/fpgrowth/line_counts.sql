select line_count from {{ vocabulary }} order by rank asc
