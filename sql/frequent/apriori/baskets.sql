-- One row per basket. Sorting by `common_items`, a bit for each, brings like baskets together.
select
    basket,
    list(item) as items,
    count(*) as width,
    bit_or(if(item <= 63, 1::ubigint << (64 - item)::ubigint, 0)) as common_items,
    min(item) filter (where item > 63) as next_item,
    bit_xor(hash(item)) as fingerprint
from {{ lines }}
group by basket
