-- One row per set, numbered so that those with the same rarest items follow each other.
select row_number() over (order by list_reverse(slots) asc) - 1 as id, * from {{ sets }}
