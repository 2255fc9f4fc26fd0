-- One row per antecedent, set that its tests name, and stratum, with the baskets there that hold
-- the set. A basket's stratum is its cell, unless it holds some of the antecedent, and moves down.
with asked as materialized (
    select distinct antecedent, unnest([given, antecedent, outcome]) as id from {{ tests }}
),

by_cell as (
    select id, cell, sum(bit_count(bits)) as baskets from {{ covers }} group by id, cell
),

moving as materialized (
    select asked.antecedent, asked.id, cell, shift, sum(bit_count(moves.bits & covers.bits)) as baskets
    from {{ moves }} as moves
    inner join asked using (antecedent)
    inner join {{ covers }} as covers  -- On one number, or the optimizer may join on a part of it first.
        on covers.id * 4294967296 + covers.word = asked.id * 4294967296 + moves.word
    where moves.bits & covers.bits <> 0
    group by all
)

select antecedent, id, stratum, sum(baskets)::integer as baskets
from (
    select antecedent, id, cell as stratum, baskets from by_cell inner join asked using (id)
    union all
    select antecedent, id, cell, -baskets from moving
    union all
    select antecedent, id, cell - shift, baskets from moving
)
group by antecedent, id, stratum
having sum(baskets) > 0
