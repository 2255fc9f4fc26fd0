-- One row per batch: its name under that of the source's column, and all that is known of it.
select batch as {{ column }}, batches as "sqlmine batch" from {{ batches }} as batches
