{% from 'frequent/macros.sql' import join_segments %}
-- One row per line and node that it counts for: its item's, and each ancestor's.
select
    lines.basket,
    {% if parents %}parents.node{% else %}lines.rank as node{% endif %},
    {% if segments %}segments.segment{% else %}1 as segment{% endif %},
    {% if value %}lines.{{ value }}{% else %}null{% endif %} as value
from {{ lines }} as lines
{% if parents %}
inner join {{ parents }} as parents on parents.rank = lines.rank
{% endif %}
{% if segments %}
{{ join_segments(segments, 'lines.carried') }}
{% endif %}
where
    lines.rank is not null
{% if excluded %}
    and lines.rank not in (select node from {{ nodes }} where flags & {{ excluded }} <> 0)
    {% if parents %}
    and parents.node not in (select node from {{ nodes }} where flags & {{ excluded }} <> 0)
    {% endif %}
{% endif %}
