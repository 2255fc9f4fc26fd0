{% from 'association/macros.sql' import places, rule_key, share %}
-- One row per needed rule with an antecedent of this size, against its more general rules.
-- `best` takes in the rule itself, for the next size to compare with.
{% if shorter %}
with edges as (
    select key, count, {{ share('count', 'antecedent_count', scaled) }} as confidence,
        {{ rule_key('subsets[place]', '(key & 4294967295)') }} as general_key
    from {{ needed }}
    inner join {{ sides }} as sides on sides.id = key >> 32
    {{ places(size) }}
)

select
    edges.key,
    min(general.count) = any_value(edges.count) as is_redundant,
    any_value(edges.count) as count,
    max(general.best) as best_general,
    greatest(max(general.best), any_value(confidence)) as best
from edges
left join {{ shorter[0] }} as general on general.key = edges.general_key
group by edges.key
{% else %}
-- Only the empty antecedent is more general, and its confidence is the consequent's support.
select
    key,
    false as is_redundant,
    needed.count,
    {{ share('consequent.count', 'basket_count', scaled) }} as best_general,
    greatest(best_general, {{ share('needed.count', 'antecedent_count', scaled) }}) as best
from {{ needed }} as needed
inner join {{ sets }} as consequent on consequent.id = key & 4294967295 and consequent.size <= {{ widest }}
{% endif %}
