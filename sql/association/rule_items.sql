-- One row per rule and item.
select sides.rule_id, sides.side, sides.item, coalesce(items.label, sides.item::varchar) as label
from (
    select rule_id, 'antecedent' as side, unnest(antecedent) as item from {{ rules }}
    union all
    select rule_id, 'consequent' as side, unnest(consequent) as item from {{ rules }}
) as sides
left join {{ items }} as items on items.item = sides.item
