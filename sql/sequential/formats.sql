{# Sequences in other forms than a row per event. #}
{% from 'inputs/rows.sql' import any_null %}

{# In cSPADE's format, a line is an object, a time, a number of items and those items. #}
{% macro fields(lines) -%}
(
    select number, string_split_regex(trim(line, ' ' || chr(9)), '[ \t]+') as fields
    from {{ lines }}
    where regexp_matches(line, '\S') and not regexp_matches(line, '(?i)^\s*"?sequenceID"?\s+"?eventID')
)
{%- endmacro %}

{# One row: the first line that is not in the format. #}
{% macro cspade_stray(lines) -%}
select min(number)
from {{ fields(lines) }}
where (regexp_full_match(fields[2], '\d{1,18}') and fields[3] = (len(fields) - 3)::varchar) is not true
{%- endmacro %}

{# One row per event. A line of no items gives a row with no item. #}
{% macro cspade_events(lines) -%}
select fields[1] as object, fields[2]::bigint as time, unnest(if(len(fields) > 3, fields[4:], [null])) as item
from {{ fields(lines) }}
{%- endmacro %}

{% macro spmf_survey(lines) %}
-- One row: the first line that is neither a comment nor a sequence, and whether items are named.
select
    min(number) filter (
        where not regexp_full_match(
            line, '\s*([#%@].*|((<\d{1,18}>\s+([^\s<-]\S*\s+)*-1\s+)*|(([^\s<-]\S*\s+)*-1\s+)*)-2\s*)?'
        )
    ),
    bool_or(starts_with(line, '@ITEM='))
from {{ lines }}
{% endmacro %}

{% macro spmf_events(lines, has_names) %}
-- One row per event. An element's time is its <stamp>, else its position. What follows the last
-- element gives a row with no item, if the sequence would otherwise have none.
with elements as (
    select number, unnest(texts) as text, generate_subscripts(texts, 1) as position
    from (
        select number, string_split(' ' || regexp_replace(line, '\s+', '  ', 'g'), ' -1 ') as texts
        from {{ lines }}
        where not regexp_full_match(line, '\s*([#%@].*)?')
    )
),

events as (
    select
        number as object,
        coalesce(try_cast(regexp_extract(text, '^\s*<(\d+)>', 1) as bigint), position) as time,
        unnest(list_resize(items, greatest(len(items), (position = 1)::integer))) as item
    from (select *, regexp_extract_all(text, '(?:^|\s)([^\s<-]\S*)', 1) as items from elements)
)

{% if has_names %}
select object, time, item, label
from events
left join (
    select regexp_extract(line, '^@ITEM=([^=]*)', 1) as item, min(regexp_extract(line, '^@ITEM=[^=]*=(.*)', 1)) as label
    from {{ lines }}
    group by item
) using (item)
{% else %}
from events
{% endif %}
{% endmacro %}

{# A string as a list of its characters. #}
{% macro characters(text) -%}
string_split(nullif({{ text }}::varchar, ''), '')
{%- endmacro %}

{% macro keys_repeat(source, keys) %}
-- One row: whether an object has several rows.
select exists (
    select {% for key in keys %}{{ key }}, {% endfor +%}
    from {{ source }}
    where not {{ any_null(keys) }}
    group by all
    having count(*) > 1
)
{% endmacro %}
