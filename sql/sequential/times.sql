{# The column that says when, read without losing a digit. #}

{% macro has_fine_digits(type, column, time, source) %}
-- One row: whether `time` loses digits of the text that `fine_time` can keep.
select
{% if type == 'DOUBLE' %}
    bool_or(len(trim({{ column }}::varchar)) > 15) and bool_and(
        {{ time }} is null or regexp_full_match(trim({{ column }}::varchar), '-?\d{1,20}(\.\d{1,18})?')
            and try_cast({{ column }}::varchar as double) = {{ time }}
    )
{% else %}
    bool_or(regexp_matches({{ column }}::varchar, ':\d\d[.,]\d{6}0*[1-9]'))
{% endif %}
from {{ source }}
{% endmacro %}

{# The same time with every digit of its text: as a decimal, or in nanoseconds. #}
{% macro fine_time(type, column, time) %}
{% if type == 'DOUBLE' %}
nullif(trim({{ column }}::varchar), '')::decimal(38, 18)
{%- else %}
{% set nanoseconds %}rpad(regexp_extract({{ column }}::varchar, ':\d\d[.,](\d{1,9})', 1), 9, '0')::bigint{% endset %}
{% set moment %}({% if type == 'TIME' %}date '1970-01-01' + {% endif %}{{ time }})::timestamp{% endset %}
{# The timestamp may have been rounded up to the next second. #}
make_timestamp_ns(
    epoch_ns(date_trunc('second', {{ moment }} - to_microseconds({{ nanoseconds }} // 1000 - 1))) + {{ nanoseconds }}
)
{%- endif %}
{% endmacro %}

{% macro decimal_places(is_float, lines) %}
-- One row: the most decimal places in a time, the distance from the first to the last, and the
-- greatest magnitude.
select
    coalesce(max(len(rtrim(split_part(
        {% if is_float %}try_cast(time::varchar as decimal(38, 18)){% else %}time{% endif %}::varchar, '.', 2
    ), '0'))), 0),
    coalesce(max(time)::double - min(time)::double, 0),
    coalesce(greatest(max(time)::double, -min(time)::double), 0)
from {{ lines }}
{% endmacro %}

{# The column `time` as a whole number, in units of so many decimal `digits`. #}
{% macro reading(time, digits) %}
{% if time.needs_digits %}
replace(time::varchar::decimal(38, {{ digits }})::varchar, '.', '')::hugeint
{%- elif time.is_number %}
time::bigint
{%- elif time.type == 'TIME WITH TIME ZONE' %}
(epoch_us(time) - 1000000 * date_part('timezone', time))
{%- else %}
{% if digits == 9 %}epoch_ns{% else %}epoch_us{% endif %}(time)
{%- endif %}
{% endmacro %}

{% macro day_and_clock(day, clock) -%}
(({{ day }})::date + {{ clock }})
{%- endmacro %}

{% macro infinite_time(lines, time) %}
-- One row: a time that is infinite or NaN, or else NULL.
select min(time)::varchar
from {{ lines }}
where {% if time.is_float %}not isfinite(time){% else %}time in ('infinity', '-infinity'){% endif +%}
{% endmacro %}

{% macro ranked(lines) %}
-- One row per line, with its time's place in the order of all times.
select * replace (dense_rank() over (order by time asc) as time), time::double as moment from {{ lines }}
{% endmacro %}
