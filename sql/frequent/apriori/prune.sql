{% from 'frequent/apriori/macros.sql' import codes %}
-- One row per candidate with an infrequent subset of one item fewer.
-- A subset is found by its fingerprint, the XOR of its items' hashes. A collision could only
-- let a hopeless candidate through to be counted; it can never lose one.
select distinct key
from (
    select key, xor(fingerprint, hash(unnest([{{ codes(levels | length + 1) }}]))) as subset
    from {{ candidates }}
    where not is_free
)
where subset not in (select fingerprint from {{ levels[-1] }} where count >= {{ min_count }})
