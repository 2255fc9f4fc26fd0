-- Do one store's rules hold in the others?
-- depends_on: {{ ref('harbour_affinity') }}
{{ config(materialized='sqlmine', kind='validate', rules='harbour_affinity') }}

select order_id, product from {{ ref('sold_lines') }} where store <> 'Harbour Street'
