-- One row: the values, the least and the greatest.
select count({{ value }}), min({{ value }}), max({{ value }}) from {{ rows }}
