{# Looking for a table, and giving a Python object's columns their types. #}
{% from 'inputs/macros.sql' import match_text %}

{% macro find_table(table) %}
-- One row per table or view of this name, in any schema: whether it is a view, and where it is.
select false, [lower(database_name), lower(schema_name)] from duckdb_tables() where lower(table_name) = lower({{ table }})
union all
select true, [lower(database_name), lower(schema_name)] from duckdb_views() where lower(view_name) = lower({{ table }})
{% endmacro %}

{% macro list_tables() %}
-- One row per table or view.
select table_name from information_schema.tables order by table_name asc
{% endmacro %}

{% macro is_item(items, item_type, as_number, text) %}
-- One row: whether this text names one of the items.
select count(*) > 0
from {{ items }}
where {{ match_text('item' | name, item_type, as_number) }} = {{ match_text(text, 'VARCHAR', as_number) }}
{% endmacro %}

{% macro retype(types, rows) %}
-- One row per row, with these columns in types that Arrow could not carry.
select * replace ({% for column, type in types.items() %}{{ column | name }}::{{ type | safe }} as {{ column | name }}, {% endfor %})
from {{ rows }}
{% endmacro %}
