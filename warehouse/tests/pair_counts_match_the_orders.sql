-- One row per rule of two products whose count is not that of the orders with both.
with pairs as (
    select first.product as antecedent_label, second.product as consequent_label,
        count(distinct order_id) as order_count
    from {{ ref('sold_lines') }} as first
    inner join {{ ref('sold_lines') }} as second using (order_id)
    group by all
)

select rule_id, count, order_count
from {{ ref('product_affinity') }}
left join pairs using (antecedent_label, consequent_label)
where size = 2 and count is distinct from order_count
