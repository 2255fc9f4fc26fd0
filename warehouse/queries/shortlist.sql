-- Which ten rules should a merchant read first?
select rank, antecedent_label, consequent_label, count, confidence, lift
from cross_sell_top_rules
order by rank
limit 10
