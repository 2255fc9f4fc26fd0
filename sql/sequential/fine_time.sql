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
