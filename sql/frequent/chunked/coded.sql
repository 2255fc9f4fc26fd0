-- One row per frequent itemset.
select list_sort(list_transform(slots, lambda slot: code_of[slot + 1]), 'asc') as codes, count
from {{ sets }}
cross join (select list(code order by rank asc) as code_of from {{ vocabulary }})
