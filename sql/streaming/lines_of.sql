-- One row: the number of lines that these sets' items have.
select sum(line_count) from {{ slots }} where slot in (select unnest(slots) from {{ sets }})
