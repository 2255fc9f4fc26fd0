{% from 'sequential/macros.sql' import is_named %}
-- One row per segment and item. Those that may be frequent have a code, in the order of both.
select
    segment,
    item,
    line_count,
    case when may_count then
        row_number() over (partition by may_count order by segment asc, item asc) - 1
    end::integer as code
from (
    select
        {% if not segment_count %}0 as {% endif %}segment,
        item,
        count(*) as line_count,
        count(*) >= {{ least }} and not {{ is_named(exclude, item_type) }} as may_count
    from {% if segment_count %}{{ numbered }}{% else %}{{ lines }}{% endif %}

    where item is not null
    group by 1, 2
)
