-- One row per run asked for, and one for the last run of the (folded) name: its columns as a struct.
select logged
from {{ log }} as logged
where translate(name, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz') = {{ name }}
    and verb <> 'export'
qualify run_id::varchar in {{ ids }} or row_number() over (order by finished_at desc) = 1
order by finished_at desc
