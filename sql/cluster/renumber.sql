-- One row per line of a part, with its item's rank among all the baskets in place of its own.
select lines.* replace (ranks.rank as rank)
from {{ lines }} as lines
left join (
    select own.rank as own_rank, whole.rank
    from {{ own_items }} as own
    inner join {{ ranks }} as whole using (item)
) as ranks on lines.rank = ranks.own_rank
