{% from 'frequent/macros.sql' import look_up %}
-- One row per itemset, by slot, in the order that is quickest to count.
select list_sort({{ look_up('slot_of') }}) as slots, count::bigint as count
from {{ itemsets }}
cross join (select list(rank - 1 order by code asc) as slot_of from {{ vocabulary }})
order by list_reverse(slots) asc
