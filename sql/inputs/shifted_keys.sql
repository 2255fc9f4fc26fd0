-- One row per basket, with its key.
select distinct basket, (basket::bigint + ({{ low }}))::{{ type | safe }} as key_1 from {{ lines }}
