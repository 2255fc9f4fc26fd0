{% from 'association/macros.sql' import best_first, is_at_home, stored_table %}
{% from 'inputs/macros.sql' import by_value %}
{# An argument is read where no column of ours can capture its name. No alias is referred to,
   since a caller's column of that name would win. #}
{% set segment %}{% for column in leading %}{{ column | name }}, {% endfor %}{% endset %}
{% set rank %}row_number() over (partition by {{ segment }}1 order by {{ best_first() }}){% endset %}
{% set held %}
{% if number_type %}
{% set own %}try_cast(sqlmine_item as {{ number_type | safe }})::varchar{% endset %}
list_transform(
    basket_items::varchar[],
    lambda sqlmine_item: if({{ by_value(own) }} = {{ by_value('sqlmine_item' | name) }}, {{ own }}, sqlmine_item)
)
{%- else %}basket_items::varchar[]{% endif %}
{% endset %}
(basket_items, per_basket := 5) as table
select
    {{ segment }}
    ({{ rank }})::integer as rank,
    item, coalesce(label, item::varchar) as label, rule_id, antecedent_label, confidence, lift
from (
    select *
    from (
        select
            {{ segment }}unnest(consequent) as item, len(consequent) as offered_with,
            rule_id, antecedent_label, confidence, lift, count, held, most
        from (select {{ held }} as held, per_basket as most) as basket
        inner join {{ stored_table(rules, destination, mined_from) }} as stored
            on list_has_all(basket.held, stored.antecedent::varchar[])
    )
    where not list_contains(held, item::varchar)
    qualify row_number() over (partition by {{ segment }}item order by {{ best_first() }}) = 1
) as offers
left join (
    select item, min(label) as label from {{ stored_table(items, destination, mined_from) }} group by item
) as labels using (item)
where {{ is_at_home(destination, mined_from, run_id) }}
qualify {{ rank }} <= most
order by {{ segment }}rank
