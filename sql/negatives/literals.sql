-- One row per code: each item, and then each item's absence.
select * from {{ items }}
union all
select * replace (
    code + {{ last_code }} as code,
    'not ' || label as label,
    unhex(md5(fingerprint::bit::blob))::bit::uhugeint as fingerprint,
    basket_count - count as count
)
from {{ items }}
