{# Telling what kind of attribute a column is. #}
{% from 'profiling/macros.sql' import as_number %}

{# A column's value on its attribute's scale. NaN and infinity are missing. #}
{% macro value(scale, value, type) %}
{% if scale == 'text' %}
{{ value }}::varchar
{%- elif type == 'INTERVAL' %}
epoch({{ value }})
{%- elif type == 'FLOAT' %}
if(isfinite({{ value }}), {{ value }}::varchar::double, null)
{%- elif type in ('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ_NS') %}
if(isfinite({{ value }}::timestamptz), timezone('UTC', {{ value }}::timestamptz), null)
{%- elif type == 'DOUBLE' or scale in ('DATE', 'TIMESTAMP') %}
if(isfinite({{ value }}::{{ (type if scale == 'number' else scale) | safe }}), {{ value }}::{{ (type if scale == 'number' else scale) | safe }}, null)
{%- elif scale == 'TIME' %}
{{ value }}::time
{%- else %}
{{ value }}
{%- endif %}
{% endmacro %}

{% macro enum_order(type) %}
select enum_range(null::{{ type | safe }})
{% endmacro %}

{% macro survey(scale, order, given, flags, counts) %}
-- One row per slot that has values: how many, and how many distinct; their range; whether all are
-- whole; one that the order lacks; and one that is no flag.
select
    slot,
    sum(count)::bigint,
    count(*),
    min(number),
    max(number),
    coalesce(bool_and(number = floor(number)), true),
    {% if order %}min(value) filter (where number is null){% else %}null{% endif %},
{% if given == 'asymmetric_binary' %}
    min(value::varchar) filter (
        where not list_contains({{ flags }}, lower(value::varchar))
            and coalesce(try_cast(value::varchar as double), -1) not in (0, 1)
    )
{% else %}
    null
{% endif %}
from (select *, {{ as_number('value' | name, scale, order) }} as number from {{ counts }})
group by slot
{% endmacro %}
