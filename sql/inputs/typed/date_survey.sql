{% from 'inputs/typed/macros.sql' import parsed_time, spellings %}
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
    from {{ spellings(source, column) }}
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
