{{ config(
    materialized='sqlmine',
    kind='explain',
    basket='order_id',
    item='product',
    target='store=Station',
    top=100,
) }}

select order_id, store, product from {{ ref('sold_lines') }}
