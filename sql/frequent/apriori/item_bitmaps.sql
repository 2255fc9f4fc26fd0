{% from 'frequent/apriori/macros.sql' import word %}
-- One row per word of a frequent item's bitmap.
-- A basket with too few items can hold no candidate, and is left out.
-- Sorting puts like baskets in one word, so that fewer words have a bit set.
with baskets as (
    select
        basket,
        (row_number() over (order by common_items, next_item, fingerprint) - 1)::integer as number
    from {{ baskets }}
    where width > {{ levels | length }}
)

select item as key, number // {{ word_bits }} as word, {{ word('number' | name, word_bits) }} as bits
from {{ lines }}
inner join baskets using (basket)
where item in (select item from {{ levels[0] }} where count >= {{ min_count }})
group by item, word
