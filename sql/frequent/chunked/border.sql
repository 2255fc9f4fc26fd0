-- One row per set that is not known yet, though all its subsets of one item fewer are frequent.
-- Two sets that differ only in their commonest item join. A subset is found by the XOR of its
-- items' hashes: a collision could only let a hopeless candidate through.
with parents as materialized (
    select
        slots,
        slots[1] as head,
        slots[2:] as tail,
        list_aggregate(list_transform(slots, lambda slot: hash(slot + 1)), 'bit_xor') as fingerprint
    from {{ frequent }}
    where len(slots) >= {{ least_size - 1 }} and len(slots) < {{ max_size }}
),

joined as (
    select
        list_prepend(low.head, high.slots) as slots,
        high.tail,
        xor(high.fingerprint, hash(low.head + 1)) as fingerprint
    from parents as low
    inner join parents as high on low.tail = high.tail and low.head < high.head
    -- The subset without the rarest item rules out most, before any list is built.
    semi join parents on parents.fingerprint = xor(xor(high.fingerprint, hash(low.head + 1)), hash(high.slots[-1] + 1))
),

unknown as (
    select * from joined anti join (select slots from {{ known }} where len(slots) >= {{ least_size }}) using (slots)
)

select slots from unknown where len(tail) = 1
union all
select slots
from (select slots, xor(fingerprint, hash(unnest(tail[:-2]) + 1)) as subset from unknown where len(tail) > 1)
semi join parents on parents.fingerprint = subset
group by slots
having count(*) = len(slots) - 3
limit {{ most }}
