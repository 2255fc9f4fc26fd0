-- One row per segment: the smallest threshold, from the one searched up, that keeps at most `top`
-- patterns of two or more items. As the threshold falls, a pattern enters at its strength and
-- leaves where it is beaten.
with changes as (
    select segment, unnest([strength, beaten_at]) as reached, unnest([1, -1]) as change
    from {{ eligible }}
    where size > 1
    union all
    select segment, threshold - 1, 0 from {{ searched }}
),

kept_above as (
    select
        segment,
        reached,
        sum(sum(change)) over (partition by segment order by reached desc) - sum(change) as kept
    from changes
    group by segment, reached
)

select (min(reached) + 1)::bigint as threshold
from kept_above
inner join {{ searched }} as searched using (segment)
where kept <= {{ top }} and reached + 1 >= searched.threshold
group by segment
order by segment asc
