-- What should be offered with gin?
select consequent_label as offer, confidence, lift
from cross_sell_rules
where antecedent = ['Gin'] and len(consequent) = 1 and lift > 1
order by confidence desc
