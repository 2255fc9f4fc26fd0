select basket_count from {{ segments }} order by segment asc
