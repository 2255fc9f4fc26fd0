-- One row: the rows read, the likely returns among those that count, and those skipped by reason.
select
    count(*),
    count(*) filter (where may_be_return and fate = 0),
    count(*) filter (where fate = 1),
    count(*) filter (where fate = 2),
    count(*) filter (where fate = 3)
from {{ rows }}
