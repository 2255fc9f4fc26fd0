-- One row per name in the look-up, with its item in the source's type.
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
