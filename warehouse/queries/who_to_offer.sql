-- Which customers keep buying a rule's antecedent without its consequent?
select customer_id, consequent_label as offer, count(distinct order_id) as orders
from near_misses_matches
inner join (select distinct order_id, customer_id from order_lines) using (order_id)
where customer_id is not null
group by customer_id, offer
order by orders desc, customer_id asc, offer asc
limit 20;
