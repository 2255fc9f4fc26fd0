-- One row per frequent itemset of the next size. Its rowid is its id.
select
    counts.parent_id,
    counts.item,
    list_append(parent.codes, vocabulary.code) as codes,
    xor(parent.fingerprint, hash(vocabulary.code)) as fingerprint,
    counts.count
from {{ counts }} as counts
inner join {{ levels[-1] }} as parent on parent.rowid = counts.parent_id
inner join {{ vocabulary }} as vocabulary on vocabulary.rank = counts.item
