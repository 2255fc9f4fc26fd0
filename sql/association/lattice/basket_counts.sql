-- One row per itemset, with its segment's N.
select id, basket_count::integer from {{ sets }}
