{% from 'inputs/macros.sql' import item_text %}
-- One row per item, as text too, and with its display name.
select
    item,
    {{ item_text('item' | name, item_type) }} as text,
    {% if not labels %}text as {% endif %}label
from {{ items }}
{% if labels %}
inner join {{ labels }} using (rank)
{% endif %}
