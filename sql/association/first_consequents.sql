-- One row per itemset and item of it: the splits with a one-item consequent.
-- `stem` is the consequent without its last item.
select
    fingerprint as itemset,
    fingerprint_of[code] as consequent,
    0::uhugeint as stem,
    code as last_code,
    (size - 1)::tinyint as antecedent_size,
    size,
    count
from (select fingerprint, size, count, unnest(codes) as code from {{ sets }} where size >= {{ min_size }})
cross join {{ dictionary }}
