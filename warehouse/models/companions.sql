{{ config(materialized='sqlmine', kind='related', basket='order_id', item='product', per_item=5) }}

select order_id, product from {{ ref('sold_lines') }}
