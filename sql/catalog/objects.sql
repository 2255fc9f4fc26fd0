{# Creating, marking and dropping the tables, views and macros that users see. #}

{% macro listed(columns) -%}
{% for column in columns %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{% macro replace(table, columns, query, is_view=false) %}
create or replace {% if table.parts[0] == 'temp' %}temporary {% endif %}{% if is_view %}view{% else %}table{% endif %} {{ table }} as
select {{ listed(columns) }}
from {{ query }}
{% endmacro %}

{% macro drop(table, is_view=false) %}
drop {% if is_view %}view{% else %}table{% endif %} if exists {{ table }}
{% endmacro %}

{% macro mark(table, column, mark) %}
-- Keeps a mark in the table's definition. The column's default is still NULL.
alter table {{ table }} alter column {{ column | name }} set default case when false then {{ mark }} end
{% endmacro %}

{% macro marked_view(query, mark) %}
-- The query's rows, with a mark that stays in the view's definition.
select * from {{ query }} where {{ mark }} is not null
{% endmacro %}

{# `columns` has each column's comment. PostgreSQL takes this too. #}
{% macro comment(table, text, columns, is_view=false) %}
comment on {% if is_view %}view{% else %}table{% endif %} {{ table }} is {{ text }};
{% for column, meaning in columns.items() %}
comment on column {{ table }}.{{ column | name }} is {{ meaning }};
{% endfor %}
{% endmacro %}

{% macro column_comments(table) %}
-- One row per column of the table that has a comment.
select column_name, comment
from duckdb_columns()
where database_name = {{ table.parts[0] }}
    and schema_name = {{ table.parts[1] }}
    and table_name = {{ table.parts[2] }}
    and comment is not null
{% endmacro %}

{% macro create_macro(place, macro, mark) %}
create or replace macro {{ place }}{{ macro.definition }};
comment on macro table {{ place }} is {{ '%s %s' % (macro.comment, mark) }};
{% endmacro %}

{% macro drop_macro(place) %}
drop macro table if exists {{ place }}
{% endmacro %}

{% macro abort() %}
-- Fails, and so aborts the transaction.
select error('Only some of the tables were written.')
{% endmacro %}
