{% from 'profiling/macros.sql' import as_text, place %}
-- One row per value among the most common, in their own order if they have one.
select {{ as_text('value' | name, attribute.scale) }}, count
from (
    select value, count, {{ place(attribute) }} as place
    from {{ attribute.counts }}
    order by count desc, place asc
    limit {{ most }}
)
order by {% if attribute.kind != 'ordinal' and not attribute.is_measured %}count desc, {% endif %}place asc
