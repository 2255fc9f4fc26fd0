-- Transaction reduction: the items' bitmaps, less the baskets that hold no candidate's parent.
-- Those can hold no candidate now or later. Nor can an item that ends no candidate end one later.
with alive as (
    select block, bit_or(bits_0) as bits from {{ parents }} group by block
)

select item, block, slot, items.bits_0 & alive.bits as bits_0
from {{ items }} as items
inner join alive using (block)
where items.bits_0 & alive.bits <> 0 and item in (select item from {{ candidates }})
