-- One row per set that was ever started, with its count in the chunks that it has seen.
select slots, count, passes, seen from {{ tallies }} where seen = {{ chunks }}
union all
select slots, so_far + count, passes, seen + 1 from {{ counted }}
