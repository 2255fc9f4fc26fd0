-- One row per schema: its database, its name, whether it is read-only, and the current ones.
select database_name, schema_name, readonly, current_database(), current_schema()
from duckdb_schemas()
inner join duckdb_databases() using (database_name)
