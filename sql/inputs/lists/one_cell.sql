-- One row: if every line of a ragged file is one cell, whether most of those hold commas; else NULL.
select if(max(len({{ cells }})) = 1, avg(contains({{ cells }}[1], ',')::integer) >= 0.5, null)
from {{ source }}
