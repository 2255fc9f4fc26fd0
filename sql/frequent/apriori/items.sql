{% from 'frequent/macros.sql' import per_segment %}
-- One row per frequent item: the first level. Its parent is its segment's empty set.
select
    rank as id,
    segment as parent_id,
    segment,
    rank as last_item,
    code as last_code,
    code as code_1,
    hash(code) as fingerprint,
    null::bigint as parent_count,
    count
from (select rank, count(*) as count from {{ lines }} group by rank)
inner join {{ vocabulary }} using (rank)
where count >= {{ per_segment(min_counts) }}
