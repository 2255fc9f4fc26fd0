{# Files in the format of cSPADE and R's arulesSequences. A line is an object, a time, a number of
   items and those items, as in `1 10 2 tea jam`. #}

{% macro fields(lines) -%}
(
    select number, string_split_regex(trim(line, ' ' || chr(9)), '[ \t]+') as fields
    from {{ lines }}
    where regexp_matches(line, '\S') and not regexp_matches(line, '(?i)^\s*"?sequenceID"?\s+"?eventID')
)
{%- endmacro %}

{# One row: the first line that is not in the format. #}
{% macro stray(lines) -%}
select min(number)
from {{ fields(lines) }}
where (regexp_full_match(fields[2], '\d{1,18}') and fields[3] = (len(fields) - 3)::varchar) is not true
{%- endmacro %}

{# One row per event. A line of no items gives a row with no item. #}
{% macro events(lines) -%}
select fields[1] as object, fields[2]::bigint as time, unnest(if(len(fields) > 3, fields[4:], [null])) as item
from {{ fields(lines) }}
{%- endmacro %}
