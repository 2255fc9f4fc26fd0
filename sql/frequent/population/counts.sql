-- One row per segment and node, with its lines or, if `exact`, its baskets.
select segment, node, count({% if exact %}distinct basket{% else %}*{% endif %}) as line_count
from {{ lines }}
group by segment, node
