-- One row per line of an item that may be frequent, with the items numbered from 0.
select basket::uinteger as basket, (rank - 1)::uinteger as slot from {{ lines }} where rank <= {{ item_count }}
