{# Reading text files, with nothing left for DuckDB to guess. #}
{% from 'inputs/macros.sql' import clean, clean_list %}

{% macro cells(paths, scan) %}
-- One row per row of these files, with every cell as text.
select *
from read_csv(
    {{ paths }},
    columns = { {% for column in scan.columns %}{{ column }}: 'varchar', {% endfor %}},
    delim = {{ scan.separator }}, quote = '"', escape = '"', comment = '',
    skip = {{ scan.skip }}, header = false, auto_detect = false, hive_partitioning = false,
    compression = {{ 'gzip' if scan.is_gzipped else 'none' }}
)
{% endmacro %}

{% macro ragged(scan, paths) %}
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

select if(len(items) > 0 or trim(cells[1]) <> '', items, null) as items
from (select cells, {{ clean_list('cells[%d:]' | format(scan.skip_columns + 1) | safe) }} as items from split)
{% endmacro %}

{% macro union(parts) %}
-- One row per row of any part.
{% for part in parts %}
select * from {{ part }}{% if not loop.last %} union all by name{% endif %}

{% endfor %}
{% endmacro %}

{% macro read_through(rows) %}
-- One row, unless some cell cannot be read or holds a NUL.
select count(if(contains(concat(*columns(*)), chr(0)), error('A NUL.'), null)) from {{ rows }}
{% endmacro %}

{% macro cleaned(source, integers) %}
-- One row per row of a text file. Only an empty cell is missing. Each of the `integers` is there
-- again as integers, which fails on any value that it would change, such as 007.
select
{% for column in source.types %}
    {% set cell = 'cells' | name(column) %}
    if(contains({{ cell }}, chr(0)), error('A NUL.'), {{ clean(cell) }}) as {{ column | name }},
{% endfor %}
{% for column, alias in integers.items() %}
    {% set cell = 'cells' | name(column) %}
    if({{ cell }}::integer::varchar <> {{ cell }}, error('Not whole.'), {{ cell }}::integer) as {{ alias }},
{% endfor %}
from {{ source.relation }} as cells
{% endmacro %}
