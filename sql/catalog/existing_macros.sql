-- One row per macro in the schema.
select function_name, comment
from duckdb_functions()
where database_name = {{ database }} and schema_name = {{ schema }}
