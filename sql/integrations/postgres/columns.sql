-- One row per column of the table, if there is one: the table's comment, then the column's name,
-- type and comment, and whether PostgreSQL computes it.
select
    coalesce(obj_description(pg_class.oid, 'pg_class'), ''),
    attname,
    format_type(atttypid, atttypmod),
    col_description(pg_class.oid, attnum),
    attgenerated <> ''
from pg_class
inner join pg_namespace on pg_namespace.oid = relnamespace
inner join pg_attribute on attrelid = pg_class.oid
where nspname = {{ schema }} and relname = {{ table }} and attnum > 0 and not attisdropped
order by attnum
