-- One row per basket and item that may be frequent.
select distinct basket, rank as item from {{ lines }} where rank <= {{ item_count }}
