{# Under a taxonomy, width counts products, and a category takes up as much of it as the basket
   holds products in that category. That number is written in binary, with a key for each digit. #}

{% macro products_held(lines, items, parents) %}
-- One row per basket and category that may be frequent.
with members as (
    select product.rank as product, category.rank as category
    from {{ parents }} as parents
    inner join {{ items }} as product on product.node = parents.rank
    inner join {{ items }} as category on category.node = parents.node and category.segment = product.segment
    where parents.rank <> parents.node and category.is_open
)

select basket, category as rank, count(distinct product) as products
from {{ lines }} as lines
inner join members on members.product = lines.rank
group by basket, category
{% endmacro %}

{% macro most_held(held) %}
select rank, max(products) as products from {{ held }} group by rank
{% endmacro %}

{% macro terms(most, items, parents) %}
-- One row per product, and per category and digit.
select rank, rank as key, 1 as weight
from {{ items }}
where node in (select rank from {{ parents }})
union all
select
    rank,
    ((select count(*) from {{ items }}) + row_number() over (order by rank asc, digit asc))::integer,
    (1 << digit)::integer
from (select rank, max(products) as products from {{ most }} group by rank)
inner join range(31) as digits(digit) on 1 << digit <= products
{% endmacro %}

{% macro keyed(lines, held, terms) %}
-- One row per line, and per digit that is 1.
select basket, rank as key from {{ lines }}
union all
select basket, key
from {{ held }}
inner join {{ terms }} using (rank)
where products & weight <> 0
{% endmacro %}
