attach {{ path }} as {{ database }} (type duckdb, read_only)
