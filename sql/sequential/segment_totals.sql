select total, extent from {{ segments }} order by segment asc
