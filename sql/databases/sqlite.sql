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

{% macro view(rows) %}
-- Only a table or a view can be asked for its columns' declared types.
create temp view sqlmine_source as {{ rows }}
{% endmacro %}

{% macro drop_view() %}
drop view temp.sqlmine_source
{% endmacro %}

{% macro readings() %}
-- One row per column of that view: its key in readings.toml.
select name, case
    when type like '%date%' or type like '%timestamp%' then 'date'
    when type like 'time%' then 'time'
    when type in ('', 'BLOB') or type like '%char%' or type like '%text%' or type like '%clob%' then 'text'
    else 'number'
end
from pragma_table_info('sqlmine_source', 'temp')
{% endmacro %}

{% macro text_in(rows, column) %}
-- One row if the column holds any text: the start of such a value.
select substr({{ column | name }}, 1, 40) from ({{ rows }}) where typeof({{ column | name }}) = 'text' limit 1
{% endmacro %}

{% macro filled(column) -%}
nullif({{ column | name }} collate rtrim, '')
{%- endmacro %}

{% macro values(rows, columns, most) %}
-- One row: for each column, the type that holds all of its values, or "mixed". Numbers sort before
-- text, and text before blobs. A real holds whole numbers only up to `most`. A blank is no value.
select
{% for column in columns %}
    {% set cell = column | name %}
    {% set highest %}typeof(max({{ filled(column) }})){% endset %}
    case
        when {{ highest }} in ('text', 'blob') then iif(typeof(min({{ cell }})) = {{ highest }}, {{ highest }}, 'mixed')
        when {{ highest }} = 'null' then 'text'
        when not max(typeof({{ cell }}) = 'real') then 'integer'
        when max({{ cell }} not between {{ -most }} and {{ most }} and typeof({{ cell }}) = 'integer') then 'mixed'
        else 'real'
    end{% if not loop.last %},{% endif +%}
{% endfor %}
from ({{ rows }})
{% endmacro %}

{% macro sent(rows, types) %}
-- A row that has each column's type, then one row per row of the query. Mixed values are text.
select {% for column, type in types.items() %}cast('' as {{ type.replace('mixed', 'text') | safe }}) as {{ column | name }}{% if not loop.last %}, {% endif %}{% endfor +%}
union all
select
{% for column, type in types.items() %}
    {% set cell = column | name %}
    {% if type == 'mixed' %}
    case
        when typeof({{ cell }}) in ('text', 'null') then {{ cell }}
        when typeof({{ cell }}) = 'real' and cast({{ cell }} || '' as real) <> {{ cell }} then printf('%!.17g', {{ cell }})
        else quote({{ cell }})
    end
    {% elif type == 'text' %}
    {{ cell }}
    {% else %}
    {{ filled(column) }}
    {% endif %}
    {% if not loop.last %},{% endif +%}
{% endfor %}
from ({{ rows }})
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
