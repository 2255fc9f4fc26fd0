-- One row per set and basket that holds it. A set's baskets are among those of its rarest item.
select id, basket
from {{ holders }} as held
inner join (select id, keys[1] as key from {{ sets }}) using (id)
inner join (select key, basket, basket >> 6 as word from {{ item_lines }}) using (key, word)
where (bits >> (basket & 63)::ubigint) & 1 = 1
