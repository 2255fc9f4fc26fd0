-- One row per set, with the whole value of the baskets that hold it.
select id, sum(value) as amount
from {{ baskets }}
inner join (select basket, sum({{ value }}::decimal(38, 9)) as value from {{ carried }} group by basket)
    using (basket)
group by id
