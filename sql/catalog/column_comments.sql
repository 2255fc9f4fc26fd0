-- One row per column of the table that has a comment.
select column_name, comment
from duckdb_columns()
where database_name = {{ table.parts[0] }}
    and schema_name = {{ table.parts[1] }}
    and table_name = {{ table.parts[2] }}
    and comment is not null
