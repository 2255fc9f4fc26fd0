-- One row per itemset that a table shows: the wanted ones, and every frequent item.
select fingerprint, codes from {{ itemsets }} where is_wanted and len(codes) > 1
union all
select fingerprint, [code] from {{ items }} where count is not null
