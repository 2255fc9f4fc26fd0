{{ config(materialized='sqlmine', basket='order_id', item='product', min_count=20, max_size=2) }}

select order_id, product from {{ ref('sold_lines') }} where store = 'Harbour Street'
