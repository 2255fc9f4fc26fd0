{# Dates and times written as text. #}
{% from 'inputs/macros.sql' import parsed_time, spellings %}

{% macro layouts(columns, source, most) %}
-- One row per column that has values: an example of each layout of words, marks and short or long
-- numbers.
select slot, min(example, {{ most }})
from (
    select slot, min(text) as example
    from {{ spellings(source, columns) }}
    group by slot, regexp_replace(text, '\d\d?', '9', 'g')
)
group by slot
{% endmacro %}

{% macro survey(readings, column, source) %}
-- One row per way to read the column: a value that it cannot read, the seconds from its first
-- time to its last, a value that it reads otherwise than the first way does, and whether all are
-- at midnight.
with parsed as (
    select
        text,
        regexp_full_match(text, '\d\.\d+\.\d') as is_version,
{% for formats in readings %}
        {{ parsed_time('text' | name, formats) }} as time_{{ loop.index }},
{% endfor %}
    from {{ spellings(source, [column]) }}
)

select unnest([
{% for formats in readings %}
    {
        'stray': min(text) filter (where time_{{ loop.index }} is null or year(time_{{ loop.index }}) < 100 or is_version),
        'span': epoch(max(time_{{ loop.index }})) - epoch(min(time_{{ loop.index }})),
        'differs': min(text) filter (where time_{{ loop.index }} <> time_1),
        'at_midnight': bool_and(time_{{ loop.index }}::time = '00:00') is not false
    },
{% endfor %}
], recursive := true)
from parsed
{% endmacro %}

{# A column's text as a date, a time or a timestamp. #}
{% macro date(column, formats, type) -%}
{{ parsed_time('trim(' | safe + column + '::varchar)' | safe, formats) }}::{{ type | safe }}
{%- endmacro %}

{% macro only_serials(column, source) %}
-- One row: NULL unless every value is a spreadsheet's number for a time from 1927 to 2099; then,
-- whether all are whole days.
select if(
    bool_and(regexp_full_match(text, '\d{5}([.,]\d+)?') and text between '10000' and '73050'),
    bool_and(regexp_full_match(text, '\d{5}([.,]0+)?')),
    null
)
from {{ spellings(source, [column]) }}
{% endmacro %}

{# A spreadsheet's number of days as the time that it means. #}
{% macro serial(column, type) -%}
(
    timestamp '1899-12-30'
    + to_seconds(round(86400 * replace(nullif(trim({{ column }}::varchar), ''), ',', '.')::double))
)::{{ type | safe }}
{%- endmacro %}
