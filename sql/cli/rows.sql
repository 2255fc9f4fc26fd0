{% from 'catalog/csv.sql' import csv_cell %}
{% from 'reporting/rows.sql' import keys %}
-- One row per row to print.
select
{% if style == 'json' %}
    to_json(stored)::varchar
{% else %}
    {% for column, type in columns.items() %}
    {% if style == 'csv' %}{{ csv_cell(column, type) }}{% elif column == 'modes' %}array_to_string(modes[:3], ', ') || if(len(modes) > 3, ' and ' || (len(modes) - 3) || ' more', ''){% else %}{{ column | name }}{% if type not in ('DOUBLE', 'BIGINT', 'INTEGER', 'BOOLEAN') %}::varchar{% endif %}{% endif %},
    {% endfor %}
{% endif %}
from {{ table }} as stored
{% if order %}
order by {{ keys(order) }}
{% endif %}
{% if limit %}
limit {{ limit }}
{% endif %}
