{# What a warehouse holds, from DuckDB's catalog. #}

{% macro schemas() %}
-- One row per schema: its database, its name, whether it is read-only, its type, and the current ones.
select database_name, schema_name, readonly, type, current_database(), current_schema()
from duckdb_schemas()
inner join duckdb_databases() using (database_name)
{% endmacro %}

{% macro tables(database, schema) %}
-- One row per table or view in the schema: its name, comment and definition, and whether a view.
select table_name, coalesce(comment, ''), sql, false
from duckdb_tables()
where database_name = {{ database }} and schema_name = {{ schema }}
union all
select view_name, coalesce(comment, ''), coalesce(sql, ''), true
from duckdb_views()
where database_name = {{ database }} and schema_name = {{ schema }}
{% endmacro %}

{% macro macros(database, schema) %}
-- One row per macro in the schema. One of sqlmine's names its run in its guard
-- (see `is_at_home` in association/macros.sql), and so needs no comment to be known.
select
    function_name,
    coalesce(comment, ''),
    regexp_extract(
        macro_definition,
        '(?s)This macro was stored with other rules.*?contains"?\([^'']*''([0-9a-f-]{36})''',
        1
    ) as run_id
from duckdb_functions()
where database_name = {{ database }} and schema_name = {{ schema }}
{% endmacro %}
