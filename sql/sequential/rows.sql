-- One row per row of the source. `fate` is 0 if it counts, else the reason that it does not.
-- Without a time, each row is an object; without an object, all rows are one.
select
{% for column in segments %}
    {{ column }} as segment_{{ loop.index }},
{% endfor %}
{% for key in keys if time %}
    {{ key }} as key_{{ loop.index }},
{% else %}
    {% if time %}0{% else %}row_number() over (){% endif %} as key_1,
{% endfor %}
    {{ time }} as time,
    {% if is_string %}string_split(nullif({{ item }}::varchar, ''), ''){% else %}{{ item }}{% endif %} as item,
    {{ label }}::varchar as label,
    {% if unheeded %}try_cast({{ unheeded }} as double) <= 0{% else %}false{% endif %} as may_be_return,
    case
        when false{% for key in keys %} or {{ key }} is null{% endfor %} then 1
{% if time %}
        when {{ time }} is null then 2
{% endif %}
{% if where %}
        when {{ where }} is not true then 3
{% endif %}
{% if quantity %}
        when {{ quantity }} <= 0 then 4
{% endif %}
        else 0
    end::tinyint as fate
from {{ source }}
