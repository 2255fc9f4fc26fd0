-- One row per batch whose lines are stored.
select batch::varchar from {{ batches }} where is_held order by batch asc
