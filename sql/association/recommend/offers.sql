{% from 'inputs/macros.sql' import item_text %}
{% from 'association/macros.sql' import best_first %}
-- One row per rule and item of its consequent, the best first. Rules share an `id` by antecedent.
with offers as (
    select
        [{% for column in rules.segments %}{{ item_text(column | name, rules.types[column]) }}, {% endfor %}]::varchar[] as segment,
        list_transform(antecedent, lambda item: {{ item_text('item' | name, item_type) }}) as needs,
        unnest(consequent) as item,
        len(consequent) as offered_with,
        rule_id, antecedent_label, confidence, lift, count
    from {{ rules.name }}
)

select
    *,
    {{ item_text('item' | name, item_type) }} as text,
    row_number() over (order by {{ best_first() }}) as place,
    min(rule_id) over (partition by segment, needs) as id
from offers
