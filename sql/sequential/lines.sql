{% from 'frequent/macros.sql' import join_segments %}
{# One row per line, with its segment's values under the names that events have for them. #}
{% macro with_segments(lines, segment_count) -%}
select *{% for place in range(1, segment_count + 1) %}, carried_{{ place }} as segment_{{ place }}{% endfor %} from {{ lines }}
{%- endmacro %}

{# One row per line, with its time's place in the order of all times. #}
{% macro ranked_times(lines) -%}
select * replace (dense_rank() over (order by time asc) as time), time::double as moment from {{ lines }}
{%- endmacro %}

{# One row: a time that is none, or NULL. #}
{% macro infinite_time(lines, time) -%}
select min(time)::varchar
from {{ lines }}
where {% if time.is_float %}not isfinite(time){% else %}time in ('infinity', '-infinity'){% endif %}
{%- endmacro %}

{# One row: whether an object has several rows. #}
{% macro keys_repeat(source, keys) -%}
select exists (
    select {% for key in keys %}{{ key }}, {% endfor %}
    from {{ source }}
    where {% for key in keys %}{{ key }} is not null{% if not loop.last %} and {% endif %}{% endfor %}

    group by all
    having count(*) > 1
)
{%- endmacro %}

{# One row per item that has one of these labels. #}
{% macro labelled(labels, named) -%}
select text from {{ labels }} where label in {{ named }}
{%- endmacro %}

{# One row per item of any segment, ranked by its lines. #}
{% macro ranked_items(items) -%}
select row_number() over (order by sum(line_count) desc, item asc) as rank, item from {{ items }} group by item
{%- endmacro %}

{# One row per object, as one basket of its segment. #}
{% macro segment_sizes(objects, segment_count) -%}
select {% for place in range(1, segment_count + 1) %}segment_{{ place }} as carried_{{ place }}, {% endfor %}1 as basket_count
from {{ objects }}
{%- endmacro %}

{# One row per object, with its segment's number, from 0. #}
{% macro in_segments(objects, segments) -%}
select objects.* replace (segments.segment - 1 as segment)
from {{ objects }} as objects
{{ join_segments(segments, 'objects.segment') }}
{%- endmacro %}

{% macro characters(text) -%}
string_split(nullif({{ text }}::varchar, ''), '')
{%- endmacro %}

{% macro day_and_clock(day, clock) -%}
(({{ day }})::date + {{ clock }})
{%- endmacro %}
