{# `unnest` would read better than `range`, but the optimizer takes it to add no rows, and so would
   build its hash table on the larger side. #}
-- One row per itemset and item of it, with the `rest`: the itemset without that item, or -1 if
-- that is empty. A set's fingerprint is the XOR of its items', so one more XOR takes an item out.
with members as (
    select id, size, fingerprint, codes[place] as code
    from {{ sets }}
    cross join range(1, {{ largest_size + 1 }}) as places(place)
    where place <= size
)

select
    members.id, members.size, code,
    coalesce(rest.id, -1) as rest,
    coalesce(rest.count, items.basket_count) as rest_count
from members
inner join {{ items }} as items using (code)
left join {{ sets }} as rest on rest.fingerprint = xor(members.fingerprint, items.fingerprint)
