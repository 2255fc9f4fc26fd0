{% from 'frequent/macros.sql' import per_segment %}
-- One row per frequent item: from the itemsets if they have them all, else from the lines.
{% if itemsets %}
select codes[1] as code, count from {{ itemsets }} where len(codes) = 1
{% else %}
select code, count(distinct basket) as count
from {{ lines }}
inner join {{ vocabulary }} using (rank)
group by code, segment
having count >= {{ per_segment(thresholds) }}
{% endif %}
