-- One row per two passing consequents of one itemset that differ only in their last item.
select
    low.itemset,
    xor(low.consequent, xor(high.consequent, high.stem)) as consequent,
    low.consequent as stem,
    high.last_code,
    (low.antecedent_size - 1)::tinyint as antecedent_size,
    low.size,
    low.count
from {{ passed }} as low
inner join {{ passed }} as high
    on low.itemset = high.itemset and low.stem = high.stem and low.last_code < high.last_code
where low.antecedent_size > 1
