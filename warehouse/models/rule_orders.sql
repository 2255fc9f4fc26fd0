-- depends_on: {{ ref('product_affinity') }}
{{ config(materialized='sqlmine', kind='matches', rules='product_affinity') }}

select order_id, product from {{ ref('sold_lines') }}
