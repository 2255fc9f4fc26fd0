-- One row per line of one part. Each run of `number` baskets gives every part one, at random.
select basket // {{ number }} as basket, rank
from {{ lines }}
where rank <= {{ slots }} and (basket + (hash(basket // {{ number }}) >> 33)::bigint) % {{ number }} = {{ part }}
