-- One row per macro in the schema. One of sqlmine's names its run in its guard
-- (see `is_at_home` in association/macros.sql), and so needs no comment to be known.
select
    function_name,
    coalesce(comment, ''),
    regexp_extract(
        macro_definition,
        '(?s)This macro was stored with other rules.*?contains"?\([^'']*''([0-9a-f-]{36})''',
        1
    ) as run_id
from duckdb_functions()
where database_name = {{ database }} and schema_name = {{ schema }}
