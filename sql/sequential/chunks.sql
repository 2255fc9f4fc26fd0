{# What sqlmine/sequential/counting/chunks.py asks, to load the events and to split them. #}

{# One row per item that has a code, in that order. #}
{% macro items(events) -%}
select
    segment::bigint as segment,
    is_included::integer as is_included
from {{ events.items }}
where code is not null
order by code asc
{%- endmacro %}

{# One row: the most lines that the counting will be given. #}
{% macro line_count(items, with_rare) -%}
select coalesce(sum(line_count), 0)::bigint
from {{ items }}
where {{ with_rare }} or code is not null
{%- endmacro %}

{# One row per chunk: its first and last object, its events, and the most events of any object.
   A chunk's last object runs over, so each leaves room for the longest. #}
{% macro bounds(rows, capacity) -%}
select min(object), max(object), sum(event_count)::bigint, max(event_count)
from (
    select
        object,
        count(*) as event_count,
        sum(count(*)) over (order by object asc) - count(*) as before,
        greatest({{ capacity }} - max(count(*)) over (), {{ capacity }} // 2, 1) as size
    from {{ rows }}
    group by object
)
group by before // size
order by min(object) asc
{%- endmacro %}

{# One row per line of a range of objects, in order. #}
{% macro chunk(rows, first, last) -%}
select * from {{ rows }}
where object between {{ first }} and {{ last }}
order by object asc, time asc, code asc
{%- endmacro %}
