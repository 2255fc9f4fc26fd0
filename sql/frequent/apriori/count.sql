{% from 'frequent/macros.sql' import per_segment %}
-- One row per frequent candidate. Its count is the number of bits that are set in its cover.
with counts as (select id, sum(bit_count(bits))::bigint as counted from {{ covers }} group by id)

select
    candidates.rowid as id,
    candidates.* exclude (is_perfect),
    if(is_perfect, parent_count, counted) as count
from {{ candidates }} as candidates
left join counts on counts.id = candidates.rowid
where count >= {{ per_segment(min_counts) }}
