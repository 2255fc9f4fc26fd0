{% from 'inputs/macros.sql' import clean_list %}
-- One row per line of these files, with its items; NULL if it has none. Quotes need a copy.
with split as (
    select
{% if scan.separator is none %}
        line::json::varchar[] as cells
{% else %}
        if(
            contains(line, '"'),
            error('A quote.'),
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

{% if scan.is_numbered %}
select if(len(items) > 0 or trim(cells[1]) <> '', items, null) as items
from (select cells, {{ clean_list('cells[2:]' | safe) }} as items from split)
{% else %}
select if(len(items) > 0, items, null) as items
from (select {{ clean_list('cells' | name) }} as items from split)
{% endif %}
