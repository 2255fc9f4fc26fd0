-- Which rules moved by more than chance since the run before, and which moved furthest?
select change, antecedent_label, consequent_label, old_count, new_count, old_confidence, new_confidence
from cross_sell_changes
where change is not null
order by abs(change_z) desc
limit 20
