-- One row, if the run is in the log: its columns as a struct.
select logged from {{ log }} as logged where run_id = {{ run_id }}
