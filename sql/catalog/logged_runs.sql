-- One row per run asked for, and one for the name's last run: its columns as a struct.
select logged
from {{ log }} as logged
where lower(name) = lower({{ name }}) and verb <> 'export'
qualify run_id::varchar in {{ ids }} or row_number() over (order by finished_at desc) = 1
order by finished_at desc
