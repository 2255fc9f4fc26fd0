-- Which rules hold far more often in one store than in the whole chain?
select antecedent_label, consequent_label, confidence, chain_confidence
from one_store_rules
inner join (select rule_id, confidence as chain_confidence from cross_sell_rules) using (rule_id)
where size = 2 and confidence > 1.5 * chain_confidence
order by count desc
