{% macro united(found, limits, chunks, passes) %}
-- One row per set that reached the floor in some chunk. In the others its count is under the
-- floor, which may rule it out. If not, it is unsettled, and must be counted.
select
    ranks,
    if(missing = 0, total, null) as count,
    missing > 0 and total + missing * (floor - 1) >= min_count as is_unsettled,
    {{ passes }} as passes
from (
    select items as ranks, sum(count)::bigint as total, {{ chunks }} - count(*) as missing
    from {{ found }}
    group by items
)
inner join {{ limits }} on rank = ranks[-1]
{% endmacro %}

{% macro settled(united) %}
select ranks, count, passes from {{ united }} where not is_unsettled
{% endmacro %}

{% macro unsettled(united) %}
select ranks from {{ united }} where is_unsettled
{% endmacro %}
