{% from 'association/macros.sql' import places %}
-- One row per itemset of this size, with the numbers of its subsets of one item fewer.
select side.id, list(subset.id) as subsets
from (
    select id, fingerprint, codes[place] as code
    from {{ sets }}
    {{ places(size) }}
    where size = {{ size }}
) as side
cross join {{ dictionary }}
inner join {{ sets }} as subset on subset.fingerprint = xor(side.fingerprint, fingerprint_of[code])
where subset.size = {{ size - 1 }}
group by side.id
