-- One row per line of an item that may be frequent.
select basket, rank as key from {{ lines }} where rank <= {{ vocabulary.row_count }}
