{% from 'frequent/apriori/macros.sql' import place %}
-- One row per frequent candidate. Its last item is free if every basket of its parent holds it.
select
    candidates.* exclude (is_free),
    coalesce(counted, parent_count) as count,
    {{ place(join, 'count' | name, 'item' | name) }} as place,
    count = parent_count as is_free
from {{ candidates }} as candidates
left join (
    select key, sum(bit_count(bits))::bigint as counted
    from {{ bitmaps }}
    group by key
    having counted >= {{ min_count }}
) using (key)
where candidates.is_free or counted is not null
