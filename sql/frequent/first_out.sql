-- One row per segment with more itemsets than `top`: the count of the first that has no room.
select {% if marked %}segment{% else %}1{% endif %} as segment, count
from {{ itemsets }}
where len(codes) >= {{ min_size }}{% if marked %} and is_wanted{% endif %}

qualify row_number() over (partition by segment order by count desc) = {{ top + 1 }}
