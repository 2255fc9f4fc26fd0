-- What do the commonest sets of three or more products cost?
select label, count, sum(price) as price
from bundles_itemsets
inner join products on list_contains(items, product)
where all_confidence > 0.1
group by label, count
order by count desc
limit 10
