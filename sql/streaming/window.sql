{# The window: the batches that count, and their lines. `plan` is the table of plan.sql. #}

{% macro sized(taken, plan) %}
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
{% endmacro %}

{% macro sizes(plan) %}
-- One row per flag that some batch has: the names of those batches, their baskets and their lines.
select
    flag,
    list(batch::varchar order by batch asc),
    sum(basket_count),
    sum(if(flag = 'leaves', old_line_count, line_count))
from {{ plan }}
unpivot (is_set for flag in (columns('^is_'), enters, leaves, expires))
where is_set
group by flag
{% endmacro %}

{% macro lines(is_old, plan, flag, taken, stored) %}
{% set baskets = ('old_basket_count' if is_old else 'basket_count') | name %}
-- One row per line of the batches with a flag: as they are now or, if `is_old`, as they were stored.
with batches as not materialized (
    select batch, is_taken, (sum({{ baskets }}) over (order by batch asc) - {{ baskets }})::integer as first_basket
    from {{ plan }}
    where {{ flag }}
)

select lines.* replace (first_basket + basket as basket)
from {{ stored if is_old else taken }} as lines
inner join batches using (batch)
{% if stored and not is_old %}
union all by name
select lines.* replace (first_basket + basket as basket)
from {{ stored }} as lines
inner join (select * from batches where not is_taken) using (batch)
{% endif %}
{% endmacro %}
