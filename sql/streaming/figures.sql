-- One row: what the log says of a run, or NULLs if it has left the log.
select max(basket_count), max(item_count), max(min_count) from {{ log }} where run_id = {{ run_id }}
