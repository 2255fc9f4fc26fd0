-- One row per frequent itemset, by code.
select list_sort(list_transform(slots, lambda slot: code_of[slot + 1])) as codes, count
from {{ tally.sets }}
cross join (
    select list(code order by slot asc) as code_of
    from {{ tally.slots }}
    left join {{ vocabulary }} using (item)
)
where count >= {{ tally.threshold }}
