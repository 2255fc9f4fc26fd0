{% from 'catalog/objects.sql' import comment, listed %}
{# The statements of an export that run on the PostgreSQL server, in the order of their use. #}

{% macro begin() %}
-- The delete must see the rows of an export that this one waited for. No wait is without end.
set transaction isolation level read committed;
set local standard_conforming_strings = on;
select set_config('lock_timeout', '60s', true) where current_setting('lock_timeout') = '0'
{% endmacro %}

{% macro claim(prefix, schema) %}
-- One row: the schema to write in, and whether it exists. It waits for other exports of the name.
select
    chosen.name,
    exists (select from pg_namespace where nspname = chosen.name),
    pg_advisory_xact_lock(hashtext('sqlmine'), hashtext({{ prefix }}))
from (select coalesce({{ schema }}, current_schema(), 'public') as name) as chosen
{% endmacro %}

{% macro create_schema(schema) %}
create schema if not exists {{ schema }}
{% endmacro %}

{% macro columns(schema, table) %}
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
{% endmacro %}

{% macro create(table, columns) %}
create table {{ table }} (
{% for column, type in columns.items() %}
    {{ column | name }} {{ type }}{% if not loop.last %},{% endif %}

{% endfor %}
)
{% endmacro %}

{% macro alter(table, old, column, new) %}
alter table {{ table }}
{% if not old %}
add column {{ column }} {{ new }}
{% elif not new %}
drop column {{ column }}
{% else %}
alter column {{ column }} type {{ new }} using null
{% endif %}
{% endmacro %}

{% macro has_values(table, column=none) %}
-- One row: whether the table has a row or, given a column, a value in it. No other session can
-- add one until the export ends. They can still read.
lock table {{ table }} in exclusive mode;
select exists (select from {{ table }}{% if column %} where num_nonnulls({{ column | name }}) > 0{% endif %})
{% endmacro %}

{% macro empty(table, text, comments) %}
-- Not truncate, which would block readers, and show an older snapshot an empty table.
delete from {{ table }};
{{ comment(table, text, comments) }}
{% endmacro %}

{% macro copy(table, columns) %}
copy {{ table }} ({{ listed(columns) }}) from stdin (format csv)
{% endmacro %}
