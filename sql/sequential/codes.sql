{% from 'sequential/macros.sql' import is_named %}
-- One row per code, in order.
select
    segment::bigint as segment,
    line_count,
    {{ is_named(events.include, events.item_type) }}::integer as is_included
from {{ events.items }}
where code is not null
order by code asc
