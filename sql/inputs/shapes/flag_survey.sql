{% from 'inputs/macros.sql' import quantity %}
-- One row per column: a value that is no flag and no quantity, and its number of values.
select
    position,
    min(text) filter (
        where {{ quantity('text' | name) }} is null and not list_contains({{ words + ('',) }}, lower(trim(text)))
    ),
    count(text)
from (select distinct position, text from {{ cells }})
group by position
order by position asc
