{% from 'inputs/macros.sql' import item_text %}
{% from 'association/macros.sql' import best_first %}
-- One row per rule with one of these antecedents and item of its consequent, the best first.
select
    *,
    {{ item_text('item' | name, item_type) }} as text,
    (row_number() over (order by {{ best_first() }}))::integer as place
from (
    select
        id, unnest(consequent) as item, len(consequent) as offered_with,
        rule_id, antecedent_label, confidence, lift, count
    from {{ rules }}
    inner join {{ antecedents }} using (segment, antecedent)
)
