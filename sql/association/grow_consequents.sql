-- One row per split with one more item in its consequent: the union of two consequents of one
-- itemset that both passed, and that differ only in their last item.
select
    low.itemset,
    low.size,
    low.count,
    low.whole_print,
    xor(low.moved_print, high.last_print) as moved_print,
    low.consequent as stem,
    high.last_print
from {{ passed }} as low
inner join {{ passed }} as high
    on low.itemset = high.itemset and low.stem = high.stem and low.last_print < high.last_print
where low.antecedent_size > 1
