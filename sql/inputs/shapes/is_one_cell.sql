-- One row: whether every line of a ragged file is one quoted cell, and most of those hold commas.
select max(len({{ column }})) = 1 and avg(contains({{ column }}[1], ',')::integer) >= 0.5 from {{ source }}
