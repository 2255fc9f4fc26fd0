-- What should each product's page suggest from other aisles?
select label as product, related_label as suggestion
from bought_with_related
where rank <= 3 and is_significant
order by item_count desc, rank asc
