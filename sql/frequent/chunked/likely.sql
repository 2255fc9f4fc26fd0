-- One row per set that is taken to be frequent: the pairs that are, and the sample's larger sets.
select slots from {{ pairs }}
union all
select slots from {{ sampled }} where len(slots) > 2
