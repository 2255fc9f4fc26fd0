-- The join at size 2, in the rows of join.sql. Any item of the segment may follow in an element of
-- its own, the same item too; only a higher one may share the element.
select
    id,
    ways.opens,
    case when ways.opens = 1 then low else id + 1 end as first_right,
    high + 1 as end_right
from {{ level }}
inner join (select parent, min(id) as low, max(id) as high from {{ level }} group by parent)
    using (parent)
cross join (values (0::bigint), (1)) as ways (opens)
where first_right < end_right
