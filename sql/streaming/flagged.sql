-- One row per batch with this flag.
select * from {{ batches }} where {{ flag | name }}
