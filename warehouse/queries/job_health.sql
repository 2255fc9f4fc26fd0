-- How did each job's last run go?
select name, status, finished_at, seconds, basket_count, min_count, error
from sqlmine_runs
qualify row_number() over (partition by name order by started_at desc) = 1
order by name
