{% from 'sequential/macros.sql' import numbered_columns %}
{% set limits = clock.limits %}
-- One row per segment, with the total that its supports divide by, and its longest stretch of ticks.
select
    segment,
    {{ numbered_columns('segment', segment_count) }}
    count(*) as object_count,
{% if limits.counting == 'cobj' %}
    count(*) as total,
    coalesce(max(extent), 0) as extent
{% elif limits.counting.startswith('cdist') %}
    sum(time_count) as total,
    coalesce(max(extent), 0) as extent
{% else %}
    coalesce(sum((extent + {{ limits.max_span }}) // {{ limits.step }} + 1), 0) as total,
    coalesce(max(extent), 0) + {{ limits.max_span }} as extent
{% endif %}
from {{ objects }}
group by all
