-- One row: how many of the baskets' items the rules' run did not find frequent, the commonest of
-- them, and the frequent items most like it.
with unknown as (
    select count(distinct text) as items, arg_max(text, key) as example
    from {{ known }}
    where text not in (select item::varchar from {{ items }})
)

select
    items,
    example,
    (select arg_max(item::varchar, jaro_winkler_similarity(lower(item::varchar), lower(example)), 5) from {{ items }})
from unknown
