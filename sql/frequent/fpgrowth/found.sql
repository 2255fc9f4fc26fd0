-- One row per frequent itemset.
select {% if decoded %}symbols::{{ item_type | safe }}[] as items{% else %}symbols::integer[] as codes{% endif %}, count
from {{ found }}
