-- One row per candidate from a frequent itemset and a later frequent item. Every item of a
-- k-candidate must lie in at least k - 1 frequent itemsets of the level before.
with frequent as (
    select rowid as id, item, codes from {{ levels[-1] }} where count >= {{ min_count }}
),

usable as (
    select code
    from (select unnest(codes) as code from frequent)
    group by code
    having count(*) >= {{ levels | length }}
),

parents as (
    select id, item
    from (select id, item, unnest(codes) as code from frequent)
    semi join usable using (code)
    group by id, item
    having count(*) = {{ levels | length }}
)

select parents.id as parent_id, later.rank as item
from parents
inner join (select rank from {{ vocabulary }} semi join usable using (code)) as later
    on parents.item > later.rank
