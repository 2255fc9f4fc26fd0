{{ config(
    materialized='sqlmine',
    kind='itemsets',
    basket='order_id',
    item='category',
    min_support=0.02,
) }}

select order_id, category from {{ ref('sold_lines') }}
