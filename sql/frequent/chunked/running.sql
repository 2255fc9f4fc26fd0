-- One row per set to count in the next chunk, with its count so far.
select slots, count as so_far, seen from {{ tallies }} where seen < {{ chunks }}
union all
select slots, 0, 0 from {{ started }}
