-- One row per probe and occupied stratum, with the baskets there that hold the probe's set.
--
-- A basket's stratum is its cell, unless it holds some of the antecedent, and so moves down. A
-- stratum is thus its cell, less the baskets that leave it, plus those that arrive. Most stay, and
-- are counted once for all antecedents.
with by_cell as (
    select id, cell, sum(bit_count(bits))::integer as baskets
    from {{ covers }}
    inner join {{ word_cells }} using (word)
    group by id, cell
)

-- Each join is on one number, or the optimizer may join on a part of it first.
select probe, stratum, sum(baskets)::integer as baskets
from (
    select probe, stratum, by_cell.baskets
    from {{ occupied }}
    inner join {{ probes }} as probes using (antecedent)
    inner join by_cell on by_cell.id * 4294967296 + cell = probes.id * 4294967296 + stratum
    union all
    select probe, stratum, sign * bit_count(moving.bits & covers.bits)
    from {{ moving }} as moving
    inner join {{ probes }} as probes using (antecedent)
    inner join {{ covers }} as covers
        on covers.id * 4294967296 + covers.word = probes.id * 4294967296 + moving.word
    where moving.bits & covers.bits <> 0
)
group by probe, stratum
