{{ config(
    materialized='sqlmine',
    basket='order_id',
    item='product',
    min_support=0.002,
    min_confidence=0.2,
) }}

select order_id, product from {{ ref('sold_lines') }}
