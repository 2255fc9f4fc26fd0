{% from 'association/macros.sql' import places %}
-- One row per itemset and item of it: the splits that move one item to the consequent.
-- A set's fingerprint is the XOR of its items', so the antecedent's is whole_print XOR moved_print.
-- grow_consequents.sql will pair the splits by `stem`, the consequent without its last item.
select
    id as itemset,
    size,
    count,
    fingerprint as whole_print,
    fingerprint_of[code] as moved_print,
    -1 as stem,
    moved_print as last_print
from (
    select id, fingerprint, size, count, codes[place] as code
    from {{ sets }}
    {{ places(largest_size) }}
    where place <= size and size >= {{ min_size }} and is_wanted
)
cross join {{ dictionary }}
{% if consequent_flag %}
where flags_of[code] & {{ consequent_flag }} <> 0
{% endif %}
