{% from 'inputs/macros.sql' import parsed_time %}

{# One row per batch that these rows have, by name. #}
{% macro of_rows(rows) %}
select batch::varchar from (select distinct batch from {{ rows }} where batch is not null) as batches order by batches.batch asc
{% endmacro %}

{# One row per name of a batch, under the name of the source's column. #}
{% macro as_rows(names, column) %}
select unnest({{ names }}::varchar[]) as {{ column }}
{% endmacro %}

{# One row per name that the format reads, with its date in the ISO form. #}
{% macro iso(format, column, names) %}
select name, if(time::time = '00:00', time::date::varchar, time::varchar)
from (
    select name, {{ parsed_time('trim(name)' | safe, [format]) }} as time
    from (select {{ column }} as name from {{ names }})
)
where year(time) >= 100
{% endmacro %}

{# One row per name, with the time that it spells, in seconds. #}
{% macro times(column, value, names) %}
select {{ column }}, epoch({{ value }}) from {{ names }}
{% endmacro %}

{# One row per line, under the stream's name for its batch. #}
{% macro respelled(lines, spellings, names) %}
select lines.* replace (coalesce(name, batch) as batch)
from {{ lines }} as lines
left join (select unnest({{ spellings }}) as spelling, unnest({{ names }}) as name) on spelling = batch
{% endmacro %}

{# One row per batch, in the order of their values, with its number. That of a time is in seconds. #}
{% macro positions(is_time, is_number, batches) %}
select
    batch::varchar,
{% if is_time %}
    coalesce(epoch(batch), if(batch::varchar = '-infinity', -1e18, 1e18))
{% else %}
    {% if is_number %}batch::double{% else %}null{% endif %}

{% endif %}
from {{ batches }} as batches
order by batches.batch asc
{% endmacro %}

{# One row per batch that needs a place among the `last`. #}
{% macro placed(batches) %}
select batch, batch::varchar as name, is_seen and differs as arrives, is_seen, was_known, was_held
from {{ batches }}
where not is_emptied
{% endmacro %}
