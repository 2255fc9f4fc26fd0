-- One row per set and word of baskets that hold it. The empty set needs only those baskets that
-- it could lose: the ones with an item.
select id, word, bits from {{ holders }}
union all
select parents.id, word, bit_or(bits)
from {{ words }} as words
inner join {{ items }} as items on items.rank = words.key
inner join {{ parents }} as parents on parents.segment = items.segment and len(parents.codes) = 0
group by parents.id, word
