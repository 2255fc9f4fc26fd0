-- One row per set of three or more items that is not known yet, though all its subsets of one item
-- fewer are frequent. Two sets that differ only in their commonest item join. A subset is found by
-- the XOR of its items' hashes: a collision could only let a hopeless candidate through.
with parents as materialized (
    select
        ranks,
        ranks[1] as head,
        ranks[2:] as tail,
        list_aggregate(list_transform(ranks, lambda rank: hash(rank)), 'bit_xor') as fingerprint
    from {{ frequent }}
    where len(ranks) >= 2 and len(ranks) < {{ max_size }}
),

joined as (
    select
        list_prepend(low.head, high.ranks) as ranks,
        high.tail,
        xor(high.fingerprint, hash(low.head)) as fingerprint
    from parents as low
    inner join parents as high on low.tail = high.tail and low.head < high.head
    -- The subset without the rarest item rules out most, before any list is built.
    semi join parents on parents.fingerprint = xor(xor(high.fingerprint, hash(low.head)), hash(high.ranks[-1]))
),

unknown as (
    select * from joined anti join (select ranks from {{ known }} where len(ranks) >= 3) using (ranks)
)

select ranks from unknown where len(tail) = 1
union all
select ranks
from (select ranks, xor(fingerprint, hash(unnest(tail[:-2]))) as subset from unknown where len(tail) > 1)
semi join parents on parents.fingerprint = subset
group by ranks
having count(*) = len(ranks) - 3
limit {{ most }}
