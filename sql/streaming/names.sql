select batch::varchar from {{ batches }} order by batch asc
