{% from 'frequent/macros.sql' import per_segment %}
-- One row per frequent set with one more item absent.
with shared as (
    select id, key as rank, sum(bit_count(parent.bits & words.bits))::bigint as baskets
    from {{ bits }} as parent
    inner join {{ words }} as words using (word)
    where parent.bits & words.bits <> 0
    group by id, key
)

select
    row_number() over () as id,
    parents.id as parent_id,
    items.rank,
    list_append(parents.codes, items.code) as codes,
    list_append(parents.literals, items.code + {{ last_code }}) as literals,
    items.code as last_absent,
    segment,
    parents.count - coalesce(shared.baskets, 0) as count
from {{ parents }} as parents
inner join {{ items }} as items using (segment)
left join shared on shared.id = parents.id and shared.rank = items.rank
where
    items.count is not null
    and items.code > parents.last_absent
    and parents.count - coalesce(shared.baskets, 0) >= {{ per_segment(thresholds) }}
{% if max_size %}
    and len(parents.codes) < {{ max_size }}
{% endif %}
limit {{ most }}
