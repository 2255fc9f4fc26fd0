-- One row per kept pattern, with the counts of its rule's sides taken from `sides`.
select kept.* replace (coalesce(earlier.count, 0) as antecedent_count, later.count as consequent_count)
from {{ kept }} as kept
left join {{ sides }} as earlier on earlier.codes = kept.codes[:-2]
inner join {{ sides }} as later on later.codes = kept.codes[-1:]
