{% from 'association/macros.sql' import places %}
-- One row per itemset and item of it: the splits with a one-item consequent.
-- `stem` is the consequent without its last item, in the order of their fingerprints. The prints
-- are the fingerprints of the itemset, the consequent and that item.
select
    id as itemset,
    fingerprint as whole_print,
    fingerprint_of[code] as moved_print,
    -1 as stem,
    moved_print as last_print,
    size,
    count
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
