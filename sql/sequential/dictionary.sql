{% from 'inputs/macros.sql' import item_text %}
{% set text = item_text('item' | name, events.item_type) %}
-- One row. Element c of each list belongs to the item whose code is c - 1.
select
    list(item order by code asc) as item_of,
{% if named %}
    list({% if events.labels %}label{% else %}{{ text }}{% endif %} order by code asc) as label_of,
    list(unhex(md5({{ text }}))::bit::uhugeint order by code asc) as fingerprint_of,
{% endif %}
from {{ events.items }}
{% if named and events.labels %}
inner join {{ events.labels }} using (item)
{% endif %}
where code is not null
