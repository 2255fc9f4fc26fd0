-- Which pairs sell together although they are shelved in different departments?
select a.product, a.department, b.product as partner, b.department as partner_department, lift
from cross_sell_rules
inner join products as a on antecedent = [a.product]
inner join products as b on consequent = [b.product]
where a.department <> b.department and lift > 3
order by lift desc
