-- One row per pair that meets in fewer baskets than chance would have it.
select
    antecedent, consequent, null::integer as itemset, antecedent_size, size,
    coalesce(counts.count, 0) as count, antecedent_count
from {{ unions }}
left join {{ counts }} as counts using (id)
where coalesce(counts.count, 0)::hugeint * basket_count < product
