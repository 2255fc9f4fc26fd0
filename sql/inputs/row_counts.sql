-- One row: the rows read, the range of a whole-number key, the likely returns among the rows that
-- count, and the rows skipped by reason.
select
    count(*),
    {% if whole_key %}[min(key_1), max(key_1)]{% else %}null{% endif %},
    count(*) filter (where may_be_return and fate = 0),
    count(*) filter (where fate = 1),
    count(*) filter (where fate = 2),
    count(*) filter (where fate = 3)
from {{ rows }}
