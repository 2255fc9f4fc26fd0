-- One row per name, with the time that it spells, in seconds.
select {{ column }}, epoch({{ value }}) from {{ names }}
