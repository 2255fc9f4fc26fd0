select total, extent, object_count from {{ segments }} order by segment asc
