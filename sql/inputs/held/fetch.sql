-- One row per line, with its item counted from the lowest.
select basket::uinteger as basket, (item::bigint - ({{ low }}))::uinteger as item from {{ lines }}
