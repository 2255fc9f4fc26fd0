{% from 'association/macros.sql' import places %}
-- One row per itemset that may be an antecedent, with the numbers of its subsets of one item fewer.
select side.id, list(subset.id) as subsets
from (
    select id, fingerprint, codes[place] as code
    from {{ sets }}
    {{ places(longest) }}
    where place <= size and size between 2 and {{ longest }}
) as side
cross join {{ dictionary }}
inner join {{ sets }} as subset on subset.fingerprint = xor(side.fingerprint, fingerprint_of[code])
where subset.size < {{ longest }}
group by side.id
