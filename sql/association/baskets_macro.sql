{% from 'association/macros.sql' import is_at_home, stored_table %}
(wanted_rule) as table
with rule as (
    select *, antecedent || consequent as both_sides
    from {{ stored_table(rules, destination, mined_from) }}
    where rule_id = wanted_rule::uuid and {{ is_at_home(destination, mined_from, run_id) }}
),

lines as (
    select {% for key in keys %}{{ key }} as key_{{ loop.index }}, {% endfor %}{{ item }} as item
    from {{ stored_table(source, destination, mined_from) }} as source
    where
        {% for key in required %}{{ key }} is not null and {% endfor %}{{ where or true }}
{% if quantity %}
        and ({{ quantity }} <= 0) is not true
{% endif %}
{% for column in leading %}
        and source.{{ column | name }} is not distinct from (select rule.{{ column | name }} from rule)
{% endfor %}
)

select {% for key in keys %}key_{{ loop.index }} as {{ key }}, {% endfor %}

from lines
cross join (select both_sides from rule)
group by {% for key in keys %}key_{{ loop.index }}, {% endfor %}len(both_sides)
having
    count(distinct item) filter (where list_contains(both_sides, item)) = len(both_sides)
{% if max_width %}
    and count(distinct item) <= {{ max_width }}
{% endif %}
