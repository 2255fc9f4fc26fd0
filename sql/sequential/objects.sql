{% from 'sequential/macros.sql' import numbered_columns %}
{% set reading %}case when item is not null then {{ clock.reading }} end{% endset %}
-- One row per object. With segments, an object is one in each segment where it has rows.
select
    {{ numbered_columns('segment', segment_count) }}{{ numbered_columns('key', key_count) }}
    (row_number() over ())::integer as object,
    0 as segment,
    first_time,
    (last_time::hugeint - first_time) * {{ clock.ticks }} as extent,
    time_count
from (
    select
        {{ numbered_columns('segment', segment_count) }}{{ numbered_columns('key', key_count) }}
        min({{ reading }}) as first_time,
        max({{ reading }}) as last_time,
        {% if clock.limits.counting.startswith('cdist') %}count(distinct {{ reading }}){% else %}null{% endif %} as time_count
    from {{ lines }}
    group by all
)
