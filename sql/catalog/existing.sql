-- One row per table or view that a run under this prefix could touch.
with objects as (
    select database_name, schema_name, table_name, comment, false as is_view from duckdb_tables()
    union all
    select database_name, schema_name, view_name, comment, true from duckdb_views()
)

select table_name, comment, is_view
from objects
where
    database_name = {{ database }}
    and lower(schema_name) = lower({{ schema }})
    and (
        starts_with(lower(table_name), lower({{ prefix }}) || '_')
        or starts_with(lower(table_name), 'sqlmine_')
    )
