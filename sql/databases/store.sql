{% from 'catalog/objects.sql' import listed %}
{# Statements that every system takes alike. Those of one system are in the file of its name. #}

{% macro end(step) %}
{{ step }}
{% endmacro %}

{% macro savepoint() %}
savepoint sqlmine
{% endmacro %}

{% macro release(undo=false) %}
{% if undo %}rollback to savepoint sqlmine;{% endif +%}
release savepoint sqlmine
{% endmacro %}

{% macro no_rows(rows) %}
select * from ({{ rows }}) as sent limit 0
{% endmacro %}

{% macro create_schema(schema) %}
create schema if not exists {{ schema | name }}
{% endmacro %}

{% macro namesakes(table) %}
-- One row per table of this name, in any schema. Not for SQLite.
select concat(table_schema), concat(table_name)
from information_schema.tables
where lower(table_name) = lower({{ table }})
order by 1, 2
limit 5
{% endmacro %}

{% macro runs(table, columns, prefix) %}
-- One row per run under this name, in any case.
select {{ listed(columns) }} from {{ table }} where lower(name) = lower({{ prefix }})
{% endmacro %}

{% macro has_values(table, column=none) %}
-- One row if the table has a row or, given a column, a value in it.
select 1 from {{ table }}{% if column %} where {{ column | name }} is not null{% endif %} limit 1
{% endmacro %}

{% macro among(column, values) -%}
{{ column | name }} in ({% for value in values %}{{ value }}, {% endfor %}null)
{%- endmacro %}

{% macro select(table, columns, column=none, values=(), most=none) %}
-- One row per row of the table or, given a column, per row with one of the values in it.
select {{ listed(columns) }}
from {{ table }}
{% if column %}where {{ among(column, values) }}{% endif +%}
{% if most %}limit {{ most }}{% endif %}
{% endmacro %}

{% macro delete(table, column=none, values=()) %}
-- Not truncate, which would block readers, and show an older snapshot an empty table.
delete from {{ table }}{% if column %} where {{ among(column, values) }}{% endif %}
{% endmacro %}

{% macro try_to_insert(table) %}
-- Adds no row, but needs the privileges to read and to add one.
insert into {{ table }} select * from {{ table }} where 1 = 0
{% endmacro %}

{% macro logged(table, ids) %}
-- One row per run of these that the log has.
select cast(run_id as char(36)) from {{ table }} where {{ among('run_id', ids) }}
{% endmacro %}
