-- One row per two passing consequents of one itemset that differ only in their last item.
select
    low.itemset,
    low.whole_print,
    xor(low.moved_print, high.last_print) as moved_print,
    low.consequent as stem,
    high.last_print,
    low.size,
    low.count
from {{ passed[0] }} as low
inner join {{ passed[0] }} as high
    on low.itemset = high.itemset and low.stem = high.stem and low.last_print < high.last_print
where low.antecedent_size > 1
