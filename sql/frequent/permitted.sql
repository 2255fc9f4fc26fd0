{% from 'frequent/macros.sql' import look_up %}
-- One row per itemset that holds no item together with an ancestor of it.
with ancestors as (
    select low.code, coalesce(list(high.code) filter (where high.code is not null), []) as codes
    from {{ vocabulary }} as low
    left join {{ ancestry }} as ancestry using (node)
    left join {{ vocabulary }} as high on high.node = ancestry.ancestor and high.segment = low.segment
    group by low.code
)

select itemsets.*
from {{ itemsets }} as itemsets
cross join (select list(codes order by code asc) as ancestors_of from ancestors)
where not list_has_any(flatten({{ look_up('ancestors_of') }}), codes)
