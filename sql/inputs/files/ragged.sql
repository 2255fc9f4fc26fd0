{% from 'inputs/macros.sql' import clean_list %}
-- One row per line of these files, with its items; NULL if it has none. Quotes need a copy.
with split as (
    select
{% if scan.separator is none %}
        line::json::varchar[] as cells
{% else %}
        if(
            contains(line, '"') or contains(line, chr(0)),
            error('A quote or a NUL.'),
            string_split({% if scan.separator == ' ' %}replace(line, chr(9), ' '){% else %}line{% endif %}, {{ scan.separator }})
        ) as cells
{% endif %}
    from read_csv(
        {{ paths }},
        columns = { 'line': 'varchar' }, delim = chr(1), quote = '', escape = '', comment = '',
        skip = {{ scan.skip }}, header = false, auto_detect = false, hive_partitioning = false,
        compression = {{ 'gzip' if scan.is_gzipped else 'none' }}
    )
)

{% if scan.skip_columns %}
select if(len(items) > 0 or trim(cells[1]) <> '', items, null) as items
from (select cells, {{ clean_list('cells[%d:]' | format(scan.skip_columns + 1) | safe) }} as items from split)
{% else %}
select if(len(items) > 0, items, null) as items
from (select {{ clean_list('cells' | name) }} as items from split)
{% endif %}
