{% from 'frequent/macros.sql' import numbers %}
-- One row per shortlisted rule.
select
    (row_number() over (partition by segment order by place asc))::integer as rank,
    * exclude (place, codes, segment)
from {{ ranked }}
where place in (select unnest({{ numbers(places) }}))
