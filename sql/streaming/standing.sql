-- One row per batch taken in before: whether its lines are stored, whether the source has any, and
-- whether they are the same.
select old.batch::varchar, is_held, seen.batch is not null, (seen.fingerprint = old.fingerprint) is true
from {{ known }} as old
left join {{ seen }} as seen on seen.batch::varchar = old.batch::varchar
order by old.batch asc
