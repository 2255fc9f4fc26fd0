-- One row: where unqualified names go, the attached databases, and the current one's schemas.
select
    current_database(),
    current_schema(),
    (select list({'name': database_name, 'readonly': readonly}) from duckdb_databases()),
    (
        select list(lower(schema_name))
        from duckdb_schemas()
        where database_name = current_database()
    )
