{% from 'frequent/macros.sql' import as_uuid %}
-- One row per frequent item.
select
    segment, item, label, count,
    count::double / basket_count as support,
    {{ as_uuid('fingerprint' | name) }} as itemset_id
from {{ dictionary }}
where count is not null
order by segment asc, count desc, code asc
