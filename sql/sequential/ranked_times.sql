-- One row per line, with its time's place in the order of all times.
select * replace (dense_rank() over (order by time asc) as time) from {{ lines }}
