{% from 'association/macros.sql' import best_first, is_at_home, stored_table %}
{% set segment %}{% for column in leading %}{{ column | name }}, {% endfor %}{% endset %}
(basket_items, per_basket := 5) as table
with offers as (
    select
        {{ segment }}unnest(consequent) as item, len(consequent) as offered_with,
        rule_id, antecedent_label, confidence, lift, count
    from {{ stored_table(rules, destination, mined_from) }}
    where list_has_all(basket_items::varchar[], antecedent::varchar[])
),

best as (
    select *
    from offers
    where not list_contains(basket_items::varchar[], item::varchar)
    qualify row_number() over (
        partition by {{ segment }}item order by {{ best_first() }}
    ) = 1
),

labels as (
    select item, min(label) as label from {{ stored_table(items, destination, mined_from) }} group by item
)

select
    {{ segment }}
    (row_number() over (
        partition by {{ segment }}1 order by {{ best_first() }}
    ))::integer as rank,
    item, coalesce(label, item::varchar) as label, rule_id, antecedent_label, confidence, lift
from best
left join labels using (item)
where {{ is_at_home(destination, mined_from, run_id) }}
qualify rank <= per_basket
order by {{ segment }}rank
