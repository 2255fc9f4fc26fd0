{% from 'frequent/macros.sql' import numbers %}
-- One row per segment.
select
{% for column in by %}
    segments.segment_{{ loop.index }} as {{ column | name }},
{% endfor %}
    segments.object_count as basket_count,
    {{ numbers(thresholds) }}[segments.segment + 1] as min_count
from {{ events.segments }} as segments
