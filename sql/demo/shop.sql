-- The demo shop: one row per product, and one per order line.
create or replace table {{ tables.products }} as
select product, category, department, price::decimal(6, 2) as price from {{ products }};

create or replace table {{ tables.order_lines }} as
select
    (100000 + dense_rank() over (order by "at", customer))::integer as order_id,
    "at" as ordered_at,
    store,
    customer::integer as customer_id,
    product,
    category,
    quantity::integer as quantity,
    price,
    (quantity * price)::decimal(9, 2) as revenue
from {{ lines }}
inner join {{ tables.products }} using (product)
order by order_id, product;

{% for table in tables.values() %}
comment on table {{ table }} is {{ mark }};
{% endfor %}
