-- One row per database: its name, and its file if it has one.
select database_name, path from duckdb_databases()
