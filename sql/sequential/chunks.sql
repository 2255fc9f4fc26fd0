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

{# One row per object that has events. #}
{% macro object_sizes(rows) -%}
select object, count(*) as event_count from {{ rows }} group by object
{%- endmacro %}

{# One row: the most events of any object. #}
{% macro longest_object(sizes) -%}
select max(event_count) from {{ sizes }}
{%- endmacro %}

{# One row per chunk of about `size` events: its first and last object, and its events. #}
{% macro bounds(sizes, size) -%}
select min(object), max(object), sum(event_count)::bigint
from (select *, sum(event_count) over (order by object asc) - event_count as before from {{ sizes }})
group by before // {{ size }}
order by min(object) asc
{%- endmacro %}

{# One row per line of a range of objects, in order. #}
{% macro chunk(rows, first, last) -%}
select * from {{ rows }}
where object between {{ first }} and {{ last }}
order by object asc, time asc, code asc
{%- endmacro %}
