{% from 'catalog/csv.sql' import csv_cell %}
{# Exports to a folder. #}

{% macro finite(table, measures) %}
-- One row per row of the table. BI tools fail on infinity and NaN, so a measure has NULL instead.
select
{% for column in table.types %}
    {% set cell = column | name %}
    {% if column in measures %}if(isfinite({{ cell }}), {{ cell }}, null) as {% endif %}{{ cell }},
{% endfor %}
from {{ table.name }}
{% endmacro %}

{% macro parquet(table, rows, casts, file) %}
-- Writes the file, with the table's comment in its metadata.
copy (
    select
    {% for column in table.types %}
        {{ column | name }}{% if column in casts %}::{{ casts[column] }}{% endif %} as {{ column | name }},
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format parquet, kv_metadata {'comment': {{ table.comment }}})
{% endmacro %}

{% macro csv(table, rows, header, file) %}
-- Writes the file, beginning with the header.
copy (
    select
    {% for column, type in table.types.items() %}
        {{ csv_cell(column, type) }},
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format csv, header false, prefix {{ header }}, suffix chr(10))
{% endmacro %}
