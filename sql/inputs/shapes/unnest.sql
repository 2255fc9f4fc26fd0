-- One row per item of each row. A row that has no item, or does not count, gets a NULL one.
select * replace (unnest(if(fate = 0 and len(item) > 0, item, [null])) as item) from {{ rows }}
