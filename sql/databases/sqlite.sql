{% from 'catalog/objects.sql' import listed %}
{# The statements that run in SQLite. #}

{% macro begin(writing, wait) %}
-- A writer takes the file's lock at once, and so waits for any other.
pragma busy_timeout = {{ [1000 * (60 if wait is none else wait), 2 ** 31 - 1] | min }};
begin{% if writing %} immediate{% endif %}
{% endmacro %}

{% macro try_to_begin() %}
-- Fails inside a transaction.
begin;
rollback
{% endmacro %}

{% macro schemas() %}
-- One row per attached database: its name, and whether it is the main one.
select name, name = 'main' from pragma_database_list
{% endmacro %}

{% macro tables(schema) %}
-- One row per table or view, with its definition.
select name, sql from {{ (schema or 'main') | name }}.sqlite_master where type in ('table', 'view')
{% if not schema %}
union all
select name, sql from sqlite_temp_master where type in ('table', 'view')
{% endif %}
{% endmacro %}

{% macro columns(table) %}
-- One row per column: its name and type, no comment, and whether SQLite computes it.
select name, lower(type), null, hidden > 1 from pragma_table_xinfo({{ table.parts[1] }}, {{ table.parts[0] }})
{% endmacro %}

{% macro foreign_keys(schema) %}
-- One row per foreign key to a table in the schema: that table, and the one that has the key.
select keys."table", tables.name
from {{ schema | name }}.sqlite_master as tables, pragma_foreign_key_list(tables.name, {{ schema }}) as keys
where tables.type = 'table'
{% endmacro %}

{% macro create(table, columns, comment) %}
create table {{ table }} (
{% for column, about in columns.items() %}
    {{ column | name }} {{ about.type | safe }},
{% endfor %}
    constraint {{ comment | name }} check (1)
)
{% endmacro %}

{% macro alter(table, column, old, new) %}
{% if old %}alter table {{ table }} drop column {{ column | name }};{% endif +%}
{% if new %}alter table {{ table }} add column {{ column | name }} {{ new.type | safe }}{% endif %}
{% endmacro %}

{% macro insert(table, columns) %}
insert into {{ table }} ({{ listed(columns) }}) values ({% for _ in columns %}?{% if not loop.last %}, {% endif %}{% endfor %})
{% endmacro %}
