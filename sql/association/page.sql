-- The next rules in the ranking that hold no spent item.
select place, codes
from {{ ranked }}
where place > {{ after }} and not list_has_any(codes, {{ spent }}::integer[])
order by place asc
limit {{ rows }}
