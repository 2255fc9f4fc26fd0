{% from 'catalog/macros.sql' import csv_cell %}
-- Writes the file, beginning with the header.
copy (
    select
    {% for column, type in columns.items() %}
        {{ csv_cell(column, type) }},
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format csv, header false, prefix {{ header }}, suffix chr(10))
