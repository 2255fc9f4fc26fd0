{# Counting a column's values, to tell what kind of attribute it is. #}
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

{% macro range(value, rows) %}
-- One row: the values, the least and the greatest.
select count({{ value }}), min({{ value }}), max({{ value }}) from {{ rows }}
{% endmacro %}

{% macro distinct_in_range(value, low, high, rows) %}
-- One row: the number of distinct whole numbers, from a bit for each.
select bit_count(bitstring_agg({{ value }}::bigint, {{ low }}::bigint, {{ high }}::bigint)) from {{ rows }}
{% endmacro %}

{% macro counts(value, weight, rows, is_key) %}
{% set values %}(select {{ value }} as value{% if weight %}, nullif({{ weight }}, 'nan') as weight{% endif %} from {{ rows }}){% endset %}
-- One row per distinct value. Every statistic comes from these.
{% if is_key %}
select *, 1::bigint as count from {{ values }}
{% else %}
select * from (
    select value, count(*) as count{% if weight %}, sum(weight) as weight{% endif %} from {{ values }} group by value
)
{% endif %}
where value is not null
{% endmacro %}

{% macro survey(scale, order, given, flags, counts) %}
-- One row: the values, their range, whether all are whole, one that the order lacks, and one that
-- is no flag.
select
    coalesce(sum(count), 0)::bigint,
    min(number),
    max(number),
    coalesce(bool_and(number = floor(number)), true) and {{ scale not in ('TIME', 'TIMESTAMP') }},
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
{% endmacro %}
