-- One row per frequent itemset, from a miner that wrote the items themselves.
select items, count, 1 as segment, {{ basket_count }} as basket_count, true as is_wanted from {{ itemsets }}
