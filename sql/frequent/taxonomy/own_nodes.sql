{% from 'inputs/macros.sql' import item_text %}
-- One row per item of the data.
select
    rank as node,
    item,
    {{ item_text('item' | name, item_type) }} as text,
    {% if labels %}label{% else %}text as label{% endif %}

from {{ items }}
{% if labels %}
inner join (select rank, label from {{ labels }}) using (rank)
{% endif %}
