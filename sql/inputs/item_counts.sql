-- One row per item up to this rank, with the number of baskets that hold it.
select rank, count(distinct basket) as held from {{ lines }} where rank <= {{ last }} group by rank
