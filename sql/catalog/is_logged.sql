-- One row: whether the log has this run.
select count(*) > 0 from {{ log }} where run_id = {{ run_id }}
