{% from 'catalog/csv.sql' import csv_cell %}
{# Exports to a folder. #}

{% macro finite(columns, measures, table) %}
-- One row per row of the table. BI tools fail on infinity and NaN, so a measure has NULL instead.
select
{% for column in columns %}
    {% if column in measures %}
    if(isfinite({{ column | name }}), {{ column | name }}, null) as {{ column | name }},
    {% else %}
    {{ column | name }},
    {% endif %}
{% endfor %}
from {{ table }}
{% endmacro %}

{% macro parquet(columns, casts, rows, file, comment) %}
-- Writes the file, with the table's comment in its metadata. One row: the number written.
copy (
    select
    {% for column in columns %}
        {{ column | name }}{% if column in casts %}::{{ casts[column] }}{% endif %} as {{ column | name }},
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format parquet, kv_metadata {'comment': {{ comment }}})
{% endmacro %}

{% macro csv(columns, rows, file, header) %}
-- Writes the file, beginning with the header.
copy (
    select
    {% for column, type in columns.items() %}
        {{ csv_cell(column, type) }},
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format csv, header false, prefix {{ header }}, suffix chr(10))
{% endmacro %}
