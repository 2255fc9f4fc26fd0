-- One row per itemset, with its count in all the baskets.
select codes, count, segment, is_wanted from {{ itemsets }} where flags_held & {{ flag }} <> 0
union all
select codes, counts.count, segment, is_wanted
from {{ partial }}
inner join (select id, sum(count)::bigint as count from {{ counts }} group by id) as counts using (id)
