-- One row per frequent candidate: its count is the bits that its parent and its item share.
select
    candidates.parent_id,
    candidates.item,
    sum(
        0::integer
{% for lane in lanes %}
        + bit_count(parents.bits_{{ lane }} & items.bits_{{ lane }})
{% endfor %}
    )::bigint as count
from {{ parents }} as parents
inner join {{ candidates }} as candidates on candidates.parent_id = parents.id
inner join {{ items }} as items on items.slot = candidates.item::bigint * {{ blocks }} + parents.block
group by candidates.parent_id, candidates.item
having count >= {{ min_count }}
