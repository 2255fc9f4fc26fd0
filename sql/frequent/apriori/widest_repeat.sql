-- The widest basket that occurs often enough for all of its subsets to be frequent.
select coalesce(max(width), 0)
from (select width from {{ baskets }} group by width, fingerprint having count(*) >= {{ min_count }})
