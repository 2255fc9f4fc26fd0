-- One row per batch that needs a place among the `last`.
select batch, batch::varchar as name, is_seen and differs as arrives, is_seen, was_known, was_held
from {{ batches }}
where not is_emptied
