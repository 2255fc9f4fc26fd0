{% from 'inputs/typed/macros.sql' import parsed_time %}
-- One row per name that the format reads, with its date in the ISO form.
select name, if(time::time = '00:00', time::date::varchar, time::varchar)
from (
    select name, {{ parsed_time('trim(name)' | safe, [format]) }} as time
    from (select {{ column }} as name from {{ names }})
)
where year(time) >= 100
