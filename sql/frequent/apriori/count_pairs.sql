-- One row per frequent pair. Each basket yields its own pairs, so no self-join is needed, and
-- only the pairs that occur are ever stored.
with heads as (
    select ranks, unnest(range(2, len(ranks) + 1)) as position from {{ lists }}
),

pairs as (
    select ranks[position] as rarer, unnest(ranks[:position - 1]) as item from heads
),

counts as (
    select rarer, item, count(*) as count
    from pairs
    group by rarer, item
    having count(*) >= {{ min_count }}
)

select parent.rowid as parent_id, counts.item, counts.count
from counts
inner join {{ levels[0] }} as parent on parent.item = counts.rarer
