-- One row per block of baskets that holds an itemset with a candidate. No other needs a bitmap.
with parents as (
    select rowid as id, parent_id, item
    from {{ levels[-1] }}
    where rowid in (select parent_id from {{ candidates }})
)

{% if levels | length == 1 %}
select parents.id, items.* exclude (item, slot)
from parents
inner join {{ items }} as items using (item)
{% else %}
select * from (
    select
        parents.id,
        base.block,
    {% for lane in lanes %}
        base.bits_{{ lane }} & items.bits_{{ lane }} as bits_{{ lane }},
    {% endfor %}
    from parents
    {% if grandparents %}
    inner join {{ grandparents }} as base on base.id = parents.parent_id
    {% else %}
    inner join {{ levels[0] }} as rarer on rarer.rowid = parents.parent_id
    inner join {{ items }} as base on base.item = rarer.item
    {% endif %}
    inner join {{ items }} as items on items.slot = parents.item::bigint * {{ blocks }} + base.block
)
where ({% for lane in lanes %}bits_{{ lane }} | {% endfor %}0::ubigint) <> 0
{% endif %}
