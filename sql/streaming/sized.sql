-- One row per batch, with its baskets before and after, and how many it has of each width.
with widths as (
    select batch, width, count(*) as baskets, sum(lines) as lines
    from (
        select batch, list_unique(list(item))::bigint as width, count(*) as lines
        from {{ taken }}
        group by batch, basket
    )
    group by batch, width
),

taken as (
    select batch, sum(baskets) as basket_count, sum(lines) as line_count, map(list(width), list(baskets)) as widths
    from widths
    group by batch
)

select
    plan.* replace (
        coalesce(taken.basket_count, plan.basket_count)::bigint as basket_count,
        coalesce(taken.line_count, plan.line_count)::bigint as line_count,
        coalesce(taken.widths, plan.widths) as widths
    ),
    plan.basket_count as old_basket_count
from {{ plan }} as plan
left join taken using (batch)
