-- One row: the widest basket, a width that 99% of baskets stay within, the number of baskets
-- above it, and their share of all pairs. A distinct count is dear, so only the baskets that
-- could matter get one.
with longest as (
    select count(distinct rank) as width
    from {{ lines }}
    where basket = (select arg_max(basket, line_count) from {{ widths }})
),

usual as (
    select greatest(quantile_disc(line_count, 0.99), {{ very_wide }}) as width from {{ widths }}
),

long_baskets as (
    select basket, count(distinct rank) as width
    from {{ lines }}
    where basket in (
        select basket from {{ widths }}
        where line_count > least((from longest), (from usual))
    )
    group by basket
),

widths as (
    select coalesce(long_baskets.width, line_count) as width, long_baskets.width as exact_width
    from {{ widths }}
    left join long_baskets using (basket)
)

select
    greatest(max(exact_width), (from longest)),
    (from usual),
    count(*) filter (where width > (from usual)),
    sum(width * (width - 1)) filter (where width > (from usual))::double / sum(width * (width - 1))
from widths
