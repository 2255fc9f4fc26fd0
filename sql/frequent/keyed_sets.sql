{% from 'frequent/macros.sql' import look_up %}
-- One row per itemset, with its items' ranks, the rarest first.
select row_number() over () as id, sets.*, list_sort({{ look_up('rank_of') }}, 'desc') as keys
from {{ itemsets }} as sets
cross join (select list(rank order by code asc) as rank_of from {{ vocabulary }})
