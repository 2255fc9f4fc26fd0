{% from 'frequent/apriori/levels.sql' import merged_codes %}
{% from 'frequent/macros.sql' import per_segment %}
-- One row per candidate: two frequent itemsets that differ only in their last item.
-- The rarer one is the candidate's parent, since its cover is the shorter. `place` sorts them so:
-- by count and, where those tie, by the rarer last item.
-- A perfect extension is an item in every basket of a parent: adding it changes no count.
with frequent as (
    select *, (count << 31) - last_item as place
    from {{ level.itemsets }}
    where count >= {{ per_segment(min_counts) }}
)

select
    low.id as parent_id,
    low.segment,
    high.last_item,
    high.last_code,
    {{ merged_codes(level.size) }},
    xor(low.fingerprint, hash(high.last_code)) as fingerprint,
    low.count as parent_count,
{% if goal.keep == 'all' and goal.is_constrained %}
    false as is_perfect  -- Any candidate may hold a forbidden pair, so none skips the prune.
{% else %}
    high.count is not distinct from high.parent_count as is_perfect
{% endif %}
from frequent as low
inner join frequent as high on low.parent_id = high.parent_id and low.place < high.place
{% if goal.keep != 'all' %}
where not is_perfect
{% endif %}
