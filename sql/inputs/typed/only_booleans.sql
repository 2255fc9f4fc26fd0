-- One row: whether every value is true or false; NULL if there are none.
select bool_and(lower({{ column }}::varchar) in ('true', 'false')) from {{ source }}
