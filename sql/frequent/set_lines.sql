-- One row per set and key of it.
select id as basket, unnest(keys) as key from {{ sets }}
