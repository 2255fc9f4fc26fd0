-- One row per table or view of this name, in any schema: is it a view?
select false from duckdb_tables() where lower(table_name) = lower({{ table }})
union all
select true from duckdb_views() where lower(view_name) = lower({{ table }})
