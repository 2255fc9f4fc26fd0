{% from 'inputs/macros.sql' import is_header, quantity as signed %}
{% from 'inputs/totals.sql' import is_figures, says_total %}
-- One row per row of the source. `fate` is 0 if it counts, else the reason that it does not.
select
{% for key in keys + segments %}
    {{ key }} as key_{{ loop.index }},
{% endfor %}
{% for column in carried %}
    {{ column }} as carried_{{ loop.index }},
{% endfor %}
{% if row_number %}
    {{ row_number }} as source_row,
{% endif %}
    {{ item }} as item,
{% if label %}
    {{ label }}::varchar as label,
{% endif %}
{% if unheeded %}
    {% if is_text %}{{ signed(unheeded) }}{% else %}try_cast({{ unheeded }} as double){% endif %} <= 0 as may_be_return,
{% endif %}
    case
        when {% for key in keys %}{{ key }} is null{% if not loop.last %} or {% endif %}{% endfor %} then 1
{% if header %}
        when {{ is_header(header) }} then 4
        when {{ says_total(header[0]) }} and coalesce({{ is_figures(header[-1]) }}, true) then 6
{% endif %}
{% if where %}
        when {{ where }} is not true then 2
{% endif %}
{% if quantity %}
        when {{ quantity }} <= 0 then 3
{% endif %}
        else 0
    end::tinyint as fate
from {{ source }}
