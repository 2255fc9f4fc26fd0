{% from 'frequent/macros.sql' import per_segment %}
-- A lower bound on the sets with one absent item. To fail, an item must be in more of a set's
-- baskets than the set can spare, and those baskets hold only so many items.
select coalesce(sum(greatest(
    frequent - len(codes) - count * widest // (count - {{ per_segment(thresholds) }} + 1), 0
)), 0)
from {{ parents }}
inner join (select segment, count(count) as frequent from {{ items }} group by segment) using (segment)
cross join (select max(lines) as widest from (select count(*) as lines from {{ baskets.lines }} group by basket))
where count >= {{ per_segment(thresholds) }}
