{% from 'profiling/macros.sql' import as_number %}
-- One row per edge of ranges that hold about as many rows each. A dominant value takes one of the
-- ranges, and so comes twice; the other values share out the rest.
with numbers as (
    select {{ as_number('value' | name, attribute.scale, none) }} as number, count
    from {{ attribute.counts }}
),

dominant as (
    select number
    from numbers
    where count * least({{ ranges }}, 3) > {{ attribute.count }}
    order by count desc, number asc
    limit 1
),

placed as (
    select
        number,
        -- A value goes where the middle of its rows falls.
        floor(
            (sum(count) over (order by number asc) - count / 2)
            * ({{ ranges }} - (select count(*) from dominant))
            / sum(count) over ()
        ) as part,
        number > (from dominant) as is_above
    from numbers
    anti join dominant using (number)
),

starts as (
    select min(number) as number
    from placed
    group by part, is_above
    qualify row_number() over (partition by is_above order by part asc) > 1
)

select number from starts
union all
select number from dominant, range(2)
order by number asc
