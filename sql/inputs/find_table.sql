-- One row per table or view of this name, in any schema: whether it is a view, and where it is.
select false, [lower(database_name), lower(schema_name)] from duckdb_tables() where lower(table_name) = lower({{ table }})
union all
select true, [lower(database_name), lower(schema_name)] from duckdb_views() where lower(view_name) = lower({{ table }})
