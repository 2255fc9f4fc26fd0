-- One row: the candidates that the prefix join would form, and their parents' counts in all.
select
    coalesce(sum(members * (members - 1) // 2), 0),
    coalesce(sum(total * (members - 1) // 2), 0)
from (
    select count(*) as members, sum(count) as total
    from {{ levels[-1] }}
    where count >= {{ min_count }}
    group by parent_id
)
