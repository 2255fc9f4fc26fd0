-- One row per candidate whose every subset of one item fewer is frequent.
-- A subset is found by its fingerprint, the XOR of its items' hashes. A collision could only
-- let a hopeless candidate through to be counted; it can never lose one.
with subsets as (
    select
        candidates.parent_id,
        candidates.item,
        xor(xor(parent.fingerprint, hash(vocabulary.code)), hash(unnest(parent.codes))) as fingerprint
    from {{ candidates }} as candidates
    inner join {{ levels[-1] }} as parent on parent.rowid = candidates.parent_id
    inner join {{ vocabulary }} as vocabulary on vocabulary.rank = candidates.item
)

select parent_id, item
from subsets
semi join (select fingerprint from {{ levels[-1] }} where count >= {{ min_count }}) using (fingerprint)
group by parent_id, item
having count(*) = {{ levels | length }}
