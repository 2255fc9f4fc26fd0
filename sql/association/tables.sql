{# What is written, and said, about the items of the rules. #}

{% macro rule_items(leading, rules, items) %}
-- One row per rule and item.
select sides.*, coalesce(items.label, sides.item::varchar) as label
from (
{% for side in ['antecedent', 'consequent'] %}
    select {% for column in leading %}{{ column | name }}, {% endfor %}rule_id, {{ side }} as side, unnest({{ side | name }}) as item
    from {{ rules }}
    {% if loop.first %}union all{% endif %}

{% endfor %}
) as sides
left join {{ items }} as items
    on items.item = sides.item
{% for column in leading %}
    and items.{{ column | name }} is not distinct from sides.{{ column | name }}
{% endfor %}
{% endmacro %}

{% macro rules_of_segments(sets, rules, segments) %}
-- One row: the number of rules in the segments with these numbers.
select count(*) from {{ rules }} where itemset in (select id from {{ sets }} where segment in (select unnest({{ segments }})))
{% endmacro %}

{% macro items_in_rules(sets, rules, dictionary, times) %}
-- One row: the number of items that appear in a rule. Then, of the items that no option names,
-- the one whose rules most outnumber its baskets: its label, its rules and its support.
with codes as (
    select code, sum(rules) as rules
    from (select unnest(codes) as code, id from {{ sets }})
    inner join (select itemset as id, count(*) as rules from {{ rules }} group by itemset) using (id)
    group by code
),

items as (
    select min(label) as label, sum(rules) as rules, sum(count) / sum(basket_count) as support, bit_or(flags) as flags
    from codes
    inner join {{ dictionary }} using (code)
    group by item
)

select (select count(*) from items), label, rules, support
from (select 1)
left join (
    select * from items
    where flags = 0
    order by rules / (select count(*) from {{ rules }}) - {{ times }} * support desc, label asc
    limit 1
) on true
{% endmacro %}
