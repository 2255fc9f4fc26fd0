{% from 'frequent/macros.sql' import numbers %}
-- For each segment that has room, the next rules in the ranking that hold no spent item.
select segment, place, codes
from {{ ranked }}
where
    segment not in (select unnest({{ numbers(full) }}))
    and place not in (select unnest({{ numbers(chosen) }}))
    and place not in (
        select place
        from (select place, unnest(codes) as code from {{ ranked }})
        where code in (select unnest({{ numbers(spent) }}))
    )
qualify row_number() over (partition by segment order by place asc) <= {{ rows }}
order by place asc
