-- One row per column of the table, if there is one: the table's comment, the column and its type.
select obj_description(pg_class.oid, 'pg_class'), attname, format_type(atttypid, atttypmod)
from pg_class
inner join pg_namespace on pg_namespace.oid = relnamespace
inner join pg_attribute on attrelid = pg_class.oid
where nspname = {{ schema }} and relname = {{ table }} and attnum > 0 and not attisdropped
order by attnum
