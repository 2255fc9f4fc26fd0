-- One row: the most decimal places in a time, the distance from the first to the last, and the
-- greatest magnitude.
select
    coalesce(max(len(rtrim(split_part(
        {% if is_float %}try_cast(time::varchar as decimal(38, 18)){% else %}time{% endif %}::varchar, '.', 2
    ), '0'))), 0),
    coalesce(max(time)::double - min(time)::double, 0),
    coalesce(greatest(max(time)::double, -min(time)::double), 0)
from {{ lines }}
