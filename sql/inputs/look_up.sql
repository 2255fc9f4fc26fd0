-- One row per name in the look-up, with its item in the source's type.
{% if item_type == 'VARCHAR' %}
-- A frame with a gap in a column of codes saves 101 as 101.0. So an item that has no name of its
-- own takes that of the same number, unless that is an item too.
with names as (select {{ item }}::varchar as item, {{ label }}::varchar as label from {{ source }})

select item, label from names
union all
select unnamed.item, unused.label
from (select item from {{ items }} anti join names using (item)) as unnamed
inner join (select * from names anti join {{ items }} using (item)) as unused
    on regexp_replace(unnamed.item, '^(-?\d+)\.0+$', '\1') = regexp_replace(unused.item, '^(-?\d+)\.0+$', '\1')
{% else %}
select
{% if same_type %}
    {{ item }} as item,
{% else %}
    try_cast({{ item }}::varchar as {{ item_type | safe }}) as item,
{% endif %}
    {{ label }}::varchar as label
from {{ source }}
{% if rounds and not same_type %}
-- 1.5 does not name the item 2.
where try_cast({{ item }}::varchar as {{ item_type | safe }})::varchar::double = try_cast({{ item }}::varchar as double)
{% endif %}
{% endif %}
