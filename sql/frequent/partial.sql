-- One row per itemset that was counted only in the baskets with an item of this flag.
select * from {{ itemsets }} where flags_held & {{ flag }} = 0
