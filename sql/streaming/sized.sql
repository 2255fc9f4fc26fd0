-- One row per batch, with its baskets before and after.
select
    plan.* replace (coalesce(taken.basket_count, plan.basket_count)::bigint as basket_count),
    plan.basket_count as old_basket_count
from {{ plan }} as plan
left join (select batch, max(basket) + 1 as basket_count from {{ taken }} group by batch) as taken using (batch)
