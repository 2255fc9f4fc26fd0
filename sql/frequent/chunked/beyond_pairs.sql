-- One row per candidate of three or more items.
select slots from {{ likely }} where len(slots) > 2
union all
select slots from {{ border }}
