{% from 'inputs/macros.sql' import plain_lower %}
-- One row, if some keys differ only in case, spacing, punctuation or the width of their letters:
-- the first such keys, and the number of such groups.
with keys as (select distinct {{ key }} as key from {{ source }})

select list(key order by key asc), count(*) over ()
from keys
group by regexp_replace({{ plain_lower('key' | name) }}, '[\s\p{Z}.,]+', '', 'g')
having count(*) > 1
order by min(key) asc
limit 1
