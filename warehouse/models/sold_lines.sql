-- One row per order line that is a sale, with its product's department.
select lines.order_id, lines.store, product, lines.category, products.department
from {{ source('shop', 'order_lines') }} as lines
inner join {{ source('shop', 'products') }} as products using (product)
where lines.quantity > 0
