-- One row per basket, with the ranks of its items that may be frequent, each once and in order.
select list_sort(list_distinct(list(rank)), 'asc') as ranks
from {{ lines }}
where rank <= {{ item_count }}
group by basket
