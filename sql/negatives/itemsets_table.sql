{% from 'frequent/macros.sql' import as_uuid %}
-- One row per negative itemset of the sizes asked for.
select
    segment,
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
    items as present,
    absent,
    label,
    size::integer as size,
    count,
    count::double / basket_count as support
from {{ sets }}
where is_wanted and size >= {{ min_size }}
