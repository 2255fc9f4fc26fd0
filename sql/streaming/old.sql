-- One row per batch taken in before. It is emptied if the source has it, with no row that counts.
select *, batch::varchar in (select unnest({{ emptied }}::varchar[])) as is_emptied from {{ batches }}
