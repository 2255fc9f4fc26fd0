-- One row per set and customer.
select distinct id, customer from {{ rows }} where customer is not null
