-- One row: the candidates that were pruned, and those that are frequent.
select count(*) - count(count), count(*) filter (where count >= {{ min_count }}) from {{ level }}
