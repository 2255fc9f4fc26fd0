-- The widest basket that occurs often enough for all of its subsets to be frequent.
select coalesce(max(len(ranks)), 0)
from (select ranks from {{ lists }} group by ranks having count(*) >= {{ min_count }})
