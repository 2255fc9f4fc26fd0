{% from 'association/macros.sql' import places %}
{% from 'frequent/macros.sql' import number %}
-- One row per itemset that may be an antecedent, with the numbers of its subsets of one item fewer.
select side.id, list({{ number('subset') }}::integer) as subsets
from (
    select {{ number('sets') }}::integer as id, fingerprint, codes[place] as code
    from {{ sets }} as sets
    {{ places(longest) }}
    where place <= size and size between 2 and {{ longest }}
) as side
cross join {{ dictionary }}
inner join {{ sets }} as subset on subset.fingerprint = xor(side.fingerprint, fingerprint_of[code])
where subset.size < {{ longest }}
group by side.id
