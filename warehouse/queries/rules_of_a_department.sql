-- Which rules involve a drink, on either side?
select antecedent_label, consequent_label, count, lift
from cross_sell_rules
where is_productive and rule_id in (
    select rule_id
    from cross_sell_rule_items
    inner join products on item = product
    where department = 'Drinks'
)
order by leverage desc
limit 20
