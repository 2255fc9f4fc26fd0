-- One row per segment.
select {% for place in range(1, width + 1) %}carried_{{ place }}, {% endfor %}count(distinct basket) as basket_count
from {{ lines }}
group by all
