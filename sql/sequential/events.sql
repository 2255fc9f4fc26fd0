{# From lines to events: objects, times and items as whole numbers. #}
{% from 'inputs/macros.sql' import key_columns, same_key %}

{% macro objects(lines, key_count, segment_count, clock) %}
-- One row per object. With segments, an object is one in each segment where it has rows.
{% set by %}{% for place in range(1, segment_count + 1) %}carried_{{ place }}, {% endfor %}{% endset %}
{% set time %}case when item is not null then {{ clock.reading }} end{% endset %}
select
    * exclude (last_time),
    (row_number() over ())::integer as object,
    {% if segment_count %}dense_rank() over (order by row({{ by }} 0) asc)::integer - 1{% else %}0{% endif %} as segment,
    (last_time::hugeint - first_time) * {{ clock.ticks }} as extent
from (
    select
        {{ key_columns(key_count) }},
        {{ by }}
        min({{ time }}) as first_time,
        max({{ time }}) as last_time,
        {% if clock.limits.counting.startswith('cdist') %}count(distinct {{ time }}){% else %}null{% endif %} as time_count
    from {{ lines }}
    group by all
)
{% endmacro %}

{% macro as_baskets(objects) %}
-- One row per object, numbered as a basket is, with its key and its segment.
select object as basket, segment as own_segment, * exclude (segment) from {{ objects }}
{% endmacro %}

{% macro segments(objects, segment_count, limits) %}
-- One row per segment, with the total that its supports divide by, and its longest stretch of ticks.
select
    segment,
    {% for place in range(1, segment_count + 1) %}carried_{{ place }} as segment_{{ place }}, {% endfor +%}
    count(*) as object_count,
{% if limits.counting in ('cwin', 'cminwin') %}
    coalesce(sum((extent + {{ limits.max_span }}) // {{ limits.step }} + 1), 0) as total,
    coalesce(max(extent), 0) + {{ limits.max_span }} as extent
{% else %}
    {% if limits.counting == 'cobj' %}count(*){% else %}sum(time_count){% endif %} as total,
    coalesce(max(extent), 0) as extent
{% endif %}
from {{ objects }}
group by all
{% endmacro %}

{% macro segment_totals(segments) %}
select total, extent, object_count from {{ segments }} order by segment asc
{% endmacro %}

{% macro numbered(lines, objects, key_count, clock, has_moment) %}
-- One row per line, with its object's number, and its time in ticks from that object's first.
select
    object,
    segment,
    (({{ clock.reading }} - first_time) * {{ clock.ticks }})::bigint as time,
    item{% if has_moment %}, moment{% endif +%}
from {{ lines }} as lines
inner join {{ objects }} as keys on {{ same_key(key_count) }}
where item is not null
{% endmacro %}

{% macro items(ranked, segmented, flags, include, exclude, least) %}
-- One row per segment and item. Those that may be frequent have a code, in the order of both.
with counts as (
{% if segmented %}
    select segment, item, count(*) as line_count from {{ segmented }} group by segment, item
{% else %}
    select 0 as segment, item, line_count from {{ ranked }}
{% endif %}
),

judged as (
    select
        counts.*,
        flags & {{ include }} > 0 as is_included,
        flags & {{ exclude }} > 0 as is_excluded,
        line_count >= {{ least }} and not is_excluded as may_count
    from counts
    {% if flags %}inner join {{ flags }} using (item){% else %}cross join (select 0 as flags){% endif +%}
)

select
    * exclude (may_count),
    if(may_count, row_number() over (partition by may_count order by segment asc, item asc) - 1, null)::integer as code
from judged
{% endmacro %}

{% macro rows(numbered, items, has_segments, has_moment, contiguous, with_rare) %}
-- One row per line whose item may be frequent or, `with_rare`, is not excluded; in order. `place`
-- numbers an object's times, those of its rare items included.
select *
from (
    select
        object,
        time,
        coalesce(code, -1) as code,
        {% if contiguous %}dense_rank() over (order by object asc, time asc) as place,{% endif +%}
        {% if has_moment %}moment,{% endif +%}
    from {{ numbered }}
    inner join {{ items }} using ({% if has_segments %}segment, {% endif %}item)
    where not is_excluded
)
where code >= 0 or {{ with_rare }}
order by object asc, time asc, code asc
{% endmacro %}
