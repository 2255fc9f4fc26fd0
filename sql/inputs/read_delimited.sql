-- One row per row of the file. Every cell is text, and only an empty one is missing.
select
{% for column in columns %}
    nullif(nfc_normalize(trim({{ column | name }})), '') as {{ column | name }},
{% endfor %}
from read_csv(
    {{ path }},
    columns = { {% for column in columns %}{{ column }}: 'varchar', {% endfor %}},
    delim = {{ header.separator }}, quote = '"', escape = '"', comment = '',
    skip = {{ header.rows_before }}, header = true, auto_detect = false, hive_partitioning = false
)
