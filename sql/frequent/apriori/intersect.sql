-- One row per word of an itemset's cover: the baskets that hold its parent and its last item.
with intersected as (
    select itemsets.id, parent.word, parent.bits & item.bits as bits
    from {{ itemsets }} as itemsets
    inner join {{ parent_covers }} as parent on parent.id = itemsets.parent_id
    inner join {{ item_covers }} as item  -- On one number, which makes the join an array look-up.
        on item.id::bigint * {{ words }} + item.word = itemsets.last_item::bigint * {{ words }} + parent.word
    where not is_perfect  -- Its count is known already.
    offset 0  -- Keeps the filter below out of that join.
)

select * from intersected{% if is_sparse %} where bits <> 0{% endif %}
