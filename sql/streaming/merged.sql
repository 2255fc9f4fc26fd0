{% from 'streaming/macros.sql' import listed %}
-- One row per line of the batches that are new or changed. A merged batch has its stored lines, and
-- those of the source that are not among them.
{% set columns = listed(['batch'] + (incoming.values | list) + ['basket_key']) %}
with merged as (select batch from {{ plan }} where is_merged),

old as (select {{ columns }} from {{ stored }} semi join merged using (batch)),

added as (
    select {{ columns }} from {{ taken }} semi join merged using (batch)
    except all
    select * from old
)

select * from {{ taken }} anti join merged using (batch)
union all
select (dense_rank() over (partition by batch order by {{ listed(['basket_key'] + segments) }}) - 1)::integer, *
from (select * from old union all select * from added)
