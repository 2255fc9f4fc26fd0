-- One row: the most decimal places in a time, and the distance from the first to the last.
select
    coalesce(max(len(rtrim(split_part(time::varchar::decimal(38, 18)::varchar, '.', 2), '0'))), 0),
    coalesce(max(time)::double - min(time)::double, 0)
from {{ lines }}
