-- One row per frequent itemset, with its number.
select (rowid{% if first %} - {{ first }}{% endif %})::integer as id, * from {{ stored }}
