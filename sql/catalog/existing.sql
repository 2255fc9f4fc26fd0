-- One row per table or view in the schema.
select table_name, comment
from duckdb_tables()
where database_name = {{ database }} and schema_name = {{ schema }}
union all
select view_name, comment
from duckdb_views()
where database_name = {{ database }} and schema_name = {{ schema }}
