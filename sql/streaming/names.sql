-- One row per batch that these rows have, by name.
select batch::varchar from (select distinct batch from {{ rows }} where batch is not null) as batches order by batches.batch asc
