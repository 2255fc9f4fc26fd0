-- How did each job's last run go, and did its export fail?
with latest as (
    select run_id
    from sqlmine_runs
    where verb <> 'export'
    qualify row_number() over (partition by name, verb order by started_at desc) = 1
)

select name, verb, status, finished_at, seconds, basket_count, min_count, error
from sqlmine_runs
where run_id in (from latest) or (options ->> 'run_id')::uuid in (from latest)
order by name, started_at
