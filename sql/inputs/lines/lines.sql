{% from 'inputs/macros.sql' import quantity as signed %}
-- One row per row of the source. `skip_reason` is 0 if it counts, else the first that applies.
select
{% for key in keys %}
    {{ key }} as key_{{ loop.index }},
{% endfor %}
{% for column in carried %}
    {{ column }} as carried_{{ loop.index }},
{% endfor %}
{% for column, value in others.items() %}
    {{ value }} as {{ column | name }},
{% endfor %}
    {{ item }} as item,
{% if label %}
    {{ label }}::varchar as label,
{% endif %}
{% if unheeded %}
    {% if source.is_text %}if({{ unheeded }} < '1', {{ signed(unheeded) }}, 1){% else %}try_cast({{ unheeded }} as double){% endif %} <= 0 as may_be_return,
{% endif %}
    case
        when false then 0
{% for reason, condition in skips.items() %}
        when {{ condition }} then {{ loop.index }}  -- {{ reason }}
{% endfor %}
        else 0
    end::tinyint as skip_reason
from {{ source.relation }}
