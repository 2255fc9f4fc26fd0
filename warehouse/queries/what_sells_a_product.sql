-- Which products lead to a sale of Parmesan?
select antecedent_label, confidence, lift
from cross_sell_rules
where consequent = ['Parmesan'] and is_productive
order by leverage desc
