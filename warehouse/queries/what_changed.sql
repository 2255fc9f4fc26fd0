-- Which rules came, went or moved most since the run before?
select status, antecedent_label, consequent_label, old_confidence, new_confidence
from cross_sell_changes
order by abs(coalesce(new_confidence, 0) - coalesce(old_confidence, 0)) desc
limit 20
