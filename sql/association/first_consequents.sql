{% from 'association/macros.sql' import places %}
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
from (
    select fingerprint, size, count, codes[place] as code
    from {{ sets }}
    {{ places(largest_size) }}
    where place <= size and size >= {{ min_size }} and is_wanted
)
cross join {{ dictionary }}
{% if consequent_flag %}
where flags_of[code] & {{ consequent_flag }} <> 0
{% endif %}
