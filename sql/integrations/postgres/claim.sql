-- One row: the schema to write in, and whether it exists. It waits for other exports of the name.
select
    chosen.name,
    exists (select from pg_namespace where nspname = chosen.name),
    pg_advisory_xact_lock(hashtext('sqlmine'), hashtext({{ prefix }}))
from (select coalesce({{ schema }}, current_schema(), 'public') as name) as chosen
