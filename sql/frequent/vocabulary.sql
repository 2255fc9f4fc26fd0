-- One row per item that may be frequent. Sorting codes sorts their items, within a segment.
select
    rank,
    (row_number() over (order by {% if population.segments %}segment asc, {% endif %}item asc))::integer as code,
    item,
    line_count,
{% if population.is_reshaped %}
    segment, node, flags
from {{ population.baskets.items }}
where is_open
{% else %}
    1 as segment, 0::tinyint as flags
from {{ population.baskets.items }}
where line_count >= {{ min_count }}
{% endif %}
