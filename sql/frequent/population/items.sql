{% from 'frequent/macros.sql' import per_segment %}
-- One row per segment and node. Those that may be frequent, the open ones, rank first.
with counts as (
    select segment, node, sum(line_count)::bigint as line_count from {{ counts }} group by segment, node
)

select
    line_count >= {{ per_segment(floors) }} as is_open,
    (row_number() over (order by is_open desc, line_count desc, segment asc, node asc))::integer as rank,
    segment, node, line_count, item, label, flags
from counts
inner join {{ nodes }} using (node)
{% if ceilings %}
where line_count <= {{ per_segment(ceilings) }}
{% endif %}
