{% from 'frequent/macros.sql' import number, per_segment %}
-- One row per frequent candidate. Its count is the number of bits that are set in its cover.
with counts as (select id, sum(bit_count(bits))::bigint as counted from {{ covers }} group by id)

select
    {{ number('candidates') }} as id,
    candidates.* exclude (is_perfect),
    if(is_perfect, parent_count, counted) as count
from {{ candidates }} as candidates
left join counts on counts.id = {{ number('candidates') }}
where count >= {{ per_segment(min_counts) }}
