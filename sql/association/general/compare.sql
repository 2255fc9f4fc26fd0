{% from 'association/macros.sql' import places, rule_key %}
-- One row per needed rule with an antecedent of this size, against its more general rules.
-- `best` takes in the rule itself, for the next size to compare with.
{% if shorter %}
with edges as (
    select key, count, count::double / antecedent_count as confidence,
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
    count,
    support as best_general,
    greatest(support, count::double / antecedent_count) as best
from {{ needed }}
inner join {{ consequents }} as consequents on consequents.id = key & 4294967295
{% endif %}
