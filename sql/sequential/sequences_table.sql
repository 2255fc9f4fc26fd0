{% from 'sequential/macros.sql' import elements, label, sequence_id %}
{% set codes = 'kept.codes' | safe %}
-- One row per sequence that is kept.
select
{% for column in by %}
    segments.segment_{{ loop.index }} as {{ column | name }},
{% endfor %}
{% if named %}
    {{ sequence_id(codes, events.segment_types) }} as sequence_id,
    {{ label(codes) }} as label,
{% endif %}
    {{ elements(codes) }} as elements,
    kept.size,
    kept.count,
    kept.count::double / {% if by %}segments.total{% else %}{{ events.totals | sum }}{% endif %} as support,
    len(kept.codes) > 1 as is_ordered
from {{ kept }} as kept
{% if by %}
inner join {{ events.segments }} as segments using (segment)
{% endif %}
cross join {{ dictionary }}
