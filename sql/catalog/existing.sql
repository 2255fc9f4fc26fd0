-- One row per table or view in the schema: its name, comment and definition, and whether a view.
select table_name, coalesce(comment, ''), sql, false
from duckdb_tables()
where database_name = {{ database }} and schema_name = {{ schema }}
union all
select view_name, coalesce(comment, ''), coalesce(sql, ''), true
from duckdb_views()
where database_name = {{ database }} and schema_name = {{ schema }}
