-- One row per rule and item.
select sides.*, coalesce(items.label, sides.item::varchar) as label
from (
{% for side in ['antecedent', 'consequent'] %}
    select {% for column in leading %}{{ column | name }}, {% endfor %}rule_id, {{ side }} as side, unnest({{ side | name }}) as item
    from {{ rules }}
    {% if loop.first %}union all{% endif %}

{% endfor %}
) as sides
left join {{ items }} as items
    on items.item = sides.item
{% for column in leading %}
    and items.{{ column | name }} is not distinct from sides.{{ column | name }}
{% endfor %}
