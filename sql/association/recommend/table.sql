-- One row per basket and offer, as users see it.
select
{% for column in names %}
    keys.key_{{ loop.index }} as {{ column | name }},
{% endfor %}
    best.rank,
    offers.item,
    {% if items %}coalesce(items.label, offers.text){% else %}offers.text{% endif %} as label,
    offers.rule_id, offers.antecedent_label, offers.confidence, offers.lift
from {{ best }} as best
inner join {{ keys }} as keys on keys.basket = best.basket
inner join {{ offers }} as offers on offers.place = best.place
{% if items %}
left join (select item::varchar as text, min(label) as label from {{ items.name }} group by item) as items
    on items.text = offers.text
{% endif %}
