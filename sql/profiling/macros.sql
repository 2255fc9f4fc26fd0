{# A value as a number: a time in seconds since 1970 or since midnight, an ordinal by its place. #}
{% macro as_number(value, scale, order) -%}
{% if order %}list_position({{ order }}, {{ value }})::double
{%- elif scale == 'text' %}null::double
{%- elif scale in ('number', 'BOOLEAN') %}{{ value }}::double
{%- else %}epoch({{ value }})
{%- endif %}
{%- endmacro %}

{# A value as text. 2.0 is 2, so that a column reads alike whether or not it has fractions. #}
{% macro as_text(value, scale) -%}
{% if scale == 'number' -%}
if(contains({{ value }}::varchar, '.'), regexp_replace({{ value }}::varchar, '\.0+$|(\.\d*[1-9])0+$', '\1'), {{ value }}::varchar)
{%- else %}{{ value }}::varchar{% endif %}
{%- endmacro %}

{# Columns of one type, one under another: the select list of `slot`, from 0, and `value`. #}
{% macro stacked(values) -%}
{% if values | length == 1 %}0 as slot, {{ values[0] }} as value
{%- else %}unnest(range({{ values | length }})) as slot, unnest({{ values }}) as value
{%- endif %}
{%- endmacro %}

{# What the column `value` sorts by. #}
{% macro place(attribute) -%}
{% if attribute.order %}{{ as_number('value' | name, 'text', attribute.order) }}{% else %}value{% endif %}
{%- endmacro %}
