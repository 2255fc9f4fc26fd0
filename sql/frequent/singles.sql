{% from 'frequent/macros.sql' import per_segment %}
-- One row per frequent item: from the itemsets if they have them all, else from inputs/item_counts.sql.
{% if not counts %}
select codes[1] as code, count from {{ itemsets }} where len(codes) = 1
{% else %}
select code, sum(held)::bigint as count
from {{ counts }}
inner join {{ vocabulary }} using (rank)
group by code, segment
having count >= {{ per_segment(thresholds) }}
{% endif %}
