-- One row per name of a batch, under the name of the source's column.
select unnest({{ names }}::varchar[]) as {{ column }}
