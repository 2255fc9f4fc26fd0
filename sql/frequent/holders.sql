-- One row per set of keys and run of 64 baskets in which some basket holds them all.
-- A set lists its rarest keys first, and its first two rule out most words.
with seeds as (
    select sets.id, sets.keys, rarest.word, rarest.bits & next.bits as bits
    from {{ sets }} as sets
    inner join {{ words }} as rarest on rarest.key = sets.keys[1]
    inner join {{ words }} as next
        on next.key = coalesce(sets.keys[2], sets.keys[1]) and next.word = rarest.word
    where rarest.bits & next.bits <> 0
)

select id, word, bits from seeds where len(keys) <= 2
union all
select id, word, bit_and(rest.bits & words.bits) as bits
from (select id, word, bits, len(keys) - 2 as left_over, unnest(keys[3:]) as key from seeds) as rest
inner join {{ words }} as words using (key, word)
group by id, word
having count(*) = any_value(left_over) and bit_and(rest.bits & words.bits) <> 0
