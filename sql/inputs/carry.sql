-- One row per line, with or without an item.
select
    lines.basket,
    items.rank,
{% for position in range(1, count + 1) %}
    lines.carried_{{ position }},
{% endfor %}
from {{ lines }} as lines
left join {{ items }} as items on lines.item = items.item{% if is_twin %}::integer{% endif %}
