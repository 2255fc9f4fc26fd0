-- One row per frequent itemset.
select {% if decoded %}slots::{{ item_type | safe }}[] as items{% else %}slots::integer[] as codes{% endif %}, count
from {{ found }}
