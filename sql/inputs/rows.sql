-- One row per row of the source. `fate` is 0 if it counts, else the reason that it does not.
select
{% for key in keys + segments %}
    {{ key }} as key_{{ loop.index }},
{% endfor %}
{% for column in carried %}
    {{ column }} as carried_{{ loop.index }},
{% endfor %}
    {{ item }} as item,
    {{ label }}::varchar as label,
    {% if unheeded %}try_cast({{ unheeded }} as double) <= 0{% else %}false{% endif %} as may_be_return,
    case
        when {% for key in keys %}{{ key }} is null{% if not loop.last %} or {% endif %}{% endfor %} then 1
{% if where %}
        when {{ where }} is not true then 2
{% endif %}
{% if quantity %}
        when {{ quantity }} <= 0 then 3
{% endif %}
        else 0
    end::tinyint as fate
from {{ source }}
