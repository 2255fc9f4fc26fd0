-- One row per item, with its code, its limits and, if it is a whole number of 32 bits, itself.
select
    rank - 1 as slot,
    code,
    {% if whole %}try_cast(item as integer){% else %}null::integer{% endif %} as item,
{% if limits %}
    least(min_count, 4294967295) as least,
    reach - 1 as reach
from {{ vocabulary }}
inner join {{ limits }} using (rank)
{% else %}
    0 as least,
    0 as reach
from {{ vocabulary }}
{% endif %}
