-- One row per itemset. Those that are not split are there as the sides of rules.
select id, codes::integer[] as codes, size, count::integer as count, (is_wanted and size >= {{ min_size }})::tinyint as is_split
from {{ sets }}
