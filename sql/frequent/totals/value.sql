-- One row per set, with the value of its own items in the baskets that hold it.
select id, sum(value) as amount
from {{ baskets }} as baskets
inner join (select id, unnest(keys) as key from {{ sets }}) as members using (id)
inner join {{ item_lines }} as item_lines  -- On one number, or the optimizer may join on a part of it first.
    on (item_lines.key::bigint << 32) + item_lines.basket = (members.key::bigint << 32) + baskets.basket
group by id
