{# Comparing rules with their more general ones: see association/general.py. #}

{# A rule's confidence, as a number that ranks it exactly among others. If there are too many baskets
   for a double to do so, that is the fraction times 2^84, which tells any two apart up to 2^42 baskets. #}
{% macro confidence(rule, scaled) -%}
{% if scaled %}
(({{ rule | name }}.count::hugeint << 84) // {{ rule | name }}.antecedent_count)
{% else %}
({{ rule | name }}.count::double / {{ rule | name }}.antecedent_count)
{% endif %}
{%- endmacro %}

{% macro longest(rules) %}
-- One row: the most items in an antecedent.
select coalesce(max(antecedent_size), 1) from {{ rules }}
{% endmacro %}

{% macro needed(rules, size, longer, subsets) %}
-- One row per rule with an antecedent of this size that passed, or is more general than one that did.
-- Only one that passed has a `size`.
with passed as materialized (
    select antecedent, consequent, itemset, size, count, antecedent_count
    from {{ rules }}
    where antecedent_size = {{ size }}
)

select * from passed
{% if longer %}
union all
select antecedent, consequent, whole.rest, null, whole.rest_count, antecedent_count
from (
    select distinct on (side.rest, longer.consequent)
        side.rest as antecedent, longer.consequent, longer.itemset, side.code, side.rest_count as antecedent_count
    from {{ longer }} as longer
    inner join {{ subsets }} as side on side.id = longer.antecedent and side.size = {{ size + 1 }}
    anti join passed on passed.antecedent = side.rest and passed.consequent = longer.consequent
) as general
inner join {{ subsets }} as whole on whole.id = general.itemset and whole.code = general.code
{% endif %}
{% endmacro %}

{% macro compare(needed, size, shorter, subsets, scaled) %}
-- One row per needed rule with an antecedent of this size, with the best confidence of its more
-- general rules. An empty antecedent has none, and makes no rule redundant.
select
    rules.*,
{% if size == 1 %}
    false as is_redundant,
    max({{ confidence('general', scaled) }}) as best_general
{% else %}
    min(general.count) = rules.count as is_redundant,
    max(greatest({{ confidence('general', scaled) }}, general.best_general)) as best_general
{% endif %}
from {{ needed }} as rules
inner join {{ subsets }} as side on side.id = rules.antecedent and side.size = {{ size }}
left join {{ shorter }} as general on general.antecedent = side.rest and general.consequent = rules.consequent
group by rules.antecedent, rules.consequent, rules.itemset, rules.size, rules.count, rules.antecedent_count
{% endmacro %}

{% macro rules(levels, scaled) %}
-- One row per rule that passed.
{% for level in levels %}
select
    * exclude (best_general),
    {{ loop.index }}::tinyint as antecedent_size,
    ({{ confidence('rules', scaled) }} - best_general){% if scaled %}::double / 2 ** 84{% endif %} as improvement
from {{ level }} as rules
where size is not null
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}
