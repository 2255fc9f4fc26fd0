{% from 'frequent/macros.sql' import join_segments %}

{% macro by_basket(lines, segments, target, value, has_amounts) %}
-- One row per basket. Unless its lines have amounts of their own, each repeats the basket's value.
select
    basket,
    {% if segments %}min(segment){% else %}1{% endif %} as segment,
    min(lines.{{ target }}) as target,
    max(lines.{{ target }}) as highest,
{% if not value %}
    0::double as total,
    false as is_value_mixed
{% elif has_amounts %}
    coalesce(sum(lines.{{ value }}::decimal(38, 9)), 0)::double as total,
    false as is_value_mixed
{% else %}
    coalesce(min(lines.{{ value }}), 0)::double as total,
    min(lines.{{ value }}) < max(lines.{{ value }}) as is_value_mixed
{% endif %}
from {{ lines }} as lines
{% if segments %}
{{ join_segments(segments, 'lines.carried') }}
{% endif %}
group by basket
{% endmacro %}

{% macro survey(targets) %}
-- One row: what the summary says of the target, and anything that is wrong with it.
select
    min(target),
    max(target),
    avg(target),
    bool_and(target in (0, 1)),
    count(*) filter (where target = 1),
    sum(total) filter (where target = 0),
    sum(total) filter (where target = 1),
    min([target, highest]) filter (where target < highest),
    bool_or(is_value_mixed),
    (select count(*) from (select segment from {{ targets }} group by segment having min(target) < max(target)))
from {{ targets }}
{% endmacro %}
