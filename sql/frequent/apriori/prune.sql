{% from 'frequent/apriori/levels.sql' import codes %}
{% from 'frequent/macros.sql' import per_segment %}
-- One row per candidate that is worth counting: its subsets of one item fewer are all frequent.
-- A set is found by its fingerprint, the XOR of its items' hashes, so XOR also takes an item out.
-- A collision could only let a hopeless candidate through to be counted; it can never lose one.
-- A candidate's id is its `rowid`, the number that DuckDB gives each row of a table.
with subsets as (
    select rowid as id, xor(fingerprint, hash(unnest({{ codes(level.size + 1) }}))) as subset
    from {{ candidates }}
    where not is_perfect
),

hopeless as (
    select id
    from subsets
    where subset not in (select fingerprint from {{ level.itemsets }} where count >= {{ per_segment(min_counts) }})
)

select rowid as id, parent_id, last_item, is_perfect
from {{ candidates }}
where id not in (select id from hopeless)
