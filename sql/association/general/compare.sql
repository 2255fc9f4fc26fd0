{% from 'association/macros.sql' import places, rule_key, share %}
-- One row per needed rule with an antecedent of this size, against its more general rules.
-- `best` takes in the rule itself, for the next size to compare with.
{% if shorter %}
with edges as (
    select needed.*, {{ rule_key('subsets[place]', '(key & 4294967295)') }} as general_key
    from {{ needed }} as needed
    inner join {{ sides[size] }} as sides on sides.id = key >> 32
    {{ places(size) }}
)

select
    edges.key,
{% for column in ['itemset', 'size', 'count', 'antecedent_count'] | map('name') %}
    any_value(edges.{{ column }}) as {{ column }},
{% endfor %}
    min(general.count) = any_value(edges.count) as is_redundant,
    max(general.best) as best_general,
    greatest(max(general.best), {{ share('any_value(edges.count)', 'any_value(edges.antecedent_count)', scaled) }}) as best
from edges
left join {{ shorter[0] }} as general on general.key = edges.general_key
group by edges.key
{% else %}
-- Only the empty antecedent is more general, and its confidence is the consequent's support.
select
    needed.*,
    false as is_redundant,
    {{ share('consequent.count', 'basket_count', scaled) }} as best_general,
    greatest(best_general, {{ share('needed.count', 'antecedent_count', scaled) }}) as best
from {{ needed }} as needed
inner join {{ sets }} as consequent on consequent.id = key & 4294967295 and consequent.size <= {{ widest }}
{% endif %}
