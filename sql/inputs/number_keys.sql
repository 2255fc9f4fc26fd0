{% from 'inputs/macros.sql' import key_columns %}
-- One row per line, with its basket's number.
select basket, item, label
from {{ lines }}
inner join {{ keys }} using ({{ key_columns(key_count) }})
