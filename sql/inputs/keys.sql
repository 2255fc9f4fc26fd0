{% from 'inputs/macros.sql' import key_columns %}
-- One row per basket.
select {{ key_columns(key_count) }}, (row_number() over () - 1)::integer as basket
from (select distinct {{ key_columns(key_count) }} from {{ lines }})
