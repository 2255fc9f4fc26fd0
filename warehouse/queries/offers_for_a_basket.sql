-- What is missing from this basket?
select consequent_label as offer, max(confidence) as confidence
from cross_sell_rules, (select ['Spaghetti', 'Bacon', 'Bananas'] as basket)
where list_has_all(basket, antecedent) and not list_has_any(basket, consequent)
    and len(consequent) = 1 and lift > 2
group by offer
order by 2 desc
