-- What if one in ten of the orders that lack a rule's consequent had added it?
select antecedent_label, product as offer, f10 as orders_without, round(f10 * price / 10) as revenue
from cross_sell_rules
inner join products on consequent = [product]
where size = 2 and lift > 3
order by revenue desc
limit 10
