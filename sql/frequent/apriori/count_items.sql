{% from 'frequent/apriori/macros.sql' import place %}
-- One row per frequent item: the first level, whose parent is the empty set.
select
    0::bigint as parent_id,
    item::bigint as key,
    item,
    code,
    hash(code) as fingerprint,
    code as code_1,
    count,
    {{ place(join, 'count' | name, 'item' | name) }} as place,
    false as is_free
from (select item, count(*) as count from {{ lines }} group by item)
inner join (select rank as item, code from {{ vocabulary }}) using (item)
where count >= {{ min_count }}
