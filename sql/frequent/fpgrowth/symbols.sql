-- One row per item, with its code and, if it is a whole number of 32 bits, itself.
select rank - 1 as slot, code, {% if whole %}try_cast(item as integer){% else %}null::integer{% endif %} as item
from {{ vocabulary }}
