-- One row per frequent item: the first level, whose parent is the empty set.
select
    -1::bigint as parent_id,
    rank as item,
    [code] as codes,
    hash(code) as fingerprint,
    count
from (select rank, count(*) as count from (select unnest(ranks) as rank from {{ lists }}) group by rank)
inner join {{ vocabulary }} using (rank)
where count >= {{ min_count }}
