-- One row per line. Keys that are nearly consecutive already serve as basket numbers.
select (key_1::bigint - ({{ low }}))::integer as basket, * from {{ lines }}
