-- One row: whether as many lines are stored as were taken in.
select coalesce(sum(line_count), 0) = (select count(*) from {{ lines }}) from {{ batches }} where is_held
