-- One row per set, basket that holds it, and customer of that basket.
select id, customer
from {{ baskets }}
inner join (select distinct basket, {{ customer }} as customer from {{ carried }}) using (basket)
