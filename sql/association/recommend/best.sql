-- One row per basket and offer that it gets. Baskets stay bits until each item has its best rule:
-- an offer takes the baskets that no better offer of its item took, and that lack the item.
with taken as (
    select
        place,
        key,
        word,
        bits & ~coalesce(bit_or(bits) over (
            partition by target, word order by place asc rows between unbounded preceding and 1 preceding
        ), 0::ubigint) as bits
    from {{ holders }}
    inner join {{ contenders }} using (id)
),

lacking as (
    select place, word, taken.bits & ~coalesce(words.bits, 0::ubigint) as bits
    from taken
    left join {{ words }} as words using (key, word)
    where taken.bits <> 0
),

bytes as (
    select place, word * 64 + shift as first, (bits >> shift::ubigint) & 255 as byte
    from lacking, range(0, 64, 8) as shifts(shift)
    where byte <> 0
)

select
    first + bit as basket,
    (row_number() over (partition by basket order by place asc))::integer as rank,
    place
from bytes, range(8) as bits(bit)
where (byte >> bit::ubigint) & 1 = 1
qualify rank <= {{ per_basket }}
