-- One row per line, with its object's number, and its time in ticks from that object's first.
select object, segment, (({{ clock.reading }} - first_time) * {{ clock.ticks }})::bigint as time, item
{% if has_moment %}    , moment{% endif %}

from {{ lines }} as lines
inner join {{ objects }} as objects
    on {% for position in range(1, key_count + 1) %}{% if not loop.first %} and {% endif %}lines.key_{{ position }} = objects.key_{{ position }}{% endfor %}

{% for position in range(1, segment_count + 1) %}
    and lines.segment_{{ position }} is not distinct from objects.segment_{{ position }}
{% endfor %}
where item is not null
