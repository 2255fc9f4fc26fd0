-- One row per row of these files, with every cell as text.
select *
from read_csv(
    {{ paths }},
    columns = { {% for column in scan.columns %}{{ column }}: 'varchar', {% endfor %}},
    delim = {{ scan.separator }}, quote = '"', escape = '"', comment = '',
    skip = {{ scan.skip }}, header = false, auto_detect = false, hive_partitioning = false,
    compression = {{ 'gzip' if scan.is_gzipped else 'none' }}
)
