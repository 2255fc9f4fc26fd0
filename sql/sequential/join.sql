-- A left pattern without its first item equals a right pattern without its last. The candidate is
-- the left one plus that last item, which opens an element if it does so in the right one.
-- Right patterns with one parent have consecutive ids, so one row stands for a range of candidates.
select lefts.id, rights.opens::bigint as opens, first_right, end_right
from {{ level }} as lefts
inner join (
    select parent, opens, min(id) as first_right, max(id) + 1 as end_right
    from {{ level }}
    group by parent, opens
) as rights on lefts.suffix = rights.parent
