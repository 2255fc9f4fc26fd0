-- One row: the candidates that the prefix join would form, and their parents' counts in all.
with families as (
    select count(*) * (count(*) - 1) // 2 as candidates, median(count) as usual_count
    from {{ levels[-1] }}
    where count >= {{ min_count }}
    group by parent_id
)

select sum(candidates)::hugeint, sum(candidates * usual_count)::hugeint from families
