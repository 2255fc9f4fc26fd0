select count(*), coalesce(max(size), 0) from {{ kept }}
