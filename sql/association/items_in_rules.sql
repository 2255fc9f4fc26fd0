-- The number of items that appear in a rule.
select count(distinct item)
from (
    select distinct unnest(codes) as code
    from {{ sets }}
    where id in (select itemset from {{ rules }})
)
inner join {{ dictionary }} using (code)
