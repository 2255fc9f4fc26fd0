-- One row per counted item or pair. It has been through every chunk.
select slots, count, passes, {{ chunks }} as seen from {{ counted }}
