-- One row per two passing consequents of one itemset that differ only in their last item.
select
    low.itemset,
    low.whole_print,
    xor(low.moved_print, fingerprint_of[high.last_code]) as moved_print,
    low.consequent as stem,
    high.last_code,
    low.size,
    low.count
from {{ passed[0] }} as low
inner join {{ passed[0] }} as high
    on low.itemset = high.itemset and low.stem = high.stem and low.last_code < high.last_code
cross join {{ dictionary }}
where low.antecedent_size > 1
