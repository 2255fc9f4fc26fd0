{% from 'offers/macros.sql' import as_rules as companions_as_rules %}

{% macro meeting(table, having) %}
-- One row per stored pattern that is wanted.
select * from {{ table }}{% if having %} where {{ having }}{% endif +%}
{% endmacro %}

{% macro as_rules(rows, table, kind, id, labels) %}
-- One row per pattern of any kind, with the columns that offers/matching.sql reads of a rule. The
-- two sides list all its items. A sequence has its `elements` too.
select
{% for column in table.segments %}
    {{ column | name }},
{% endfor %}
    {{ id | name }} as rule_id,
{% if kind in ('rules', 'related') %}
    antecedent,
    consequent,
{% elif kind == 'sequence_rules' %}
    flatten(antecedent) as antecedent,
    consequent,
    list_append(stored.antecedent, consequent) as elements,
{% elif kind == 'sequences' %}
    flatten(elements) as antecedent,
    elements[1][:0] as consequent,
    elements,
{% else %}
    items as antecedent,
    items[:0] as consequent,
{% endif %}
{% for column in ['label', 'antecedent_label', 'consequent_label'] %}
    {%+ if column in labels %}{{ column | name }}{% else %}null::varchar{% endif %} as {{ column | name }},
{% endfor %}
    {%+ if 'count' in table.types %}count{% else %}0{% endif %} as count,
    null::double as confidence,
    null::double as lift
from {% if kind == 'related' %}({{ companions_as_rules(rows, kind) }}){% else %}{{ rows }}{% endif %} as stored
{% endmacro %}

{% macro table(matches, rules, patterns, keys, names) %}
-- One row per pattern and basket, as users see it.
select
{% for column in names %}
    keys.key_{{ loop.index }} as {{ column | name }},
{% endfor %}
    shown.rule_id as {{ patterns.id_column | name }},
{% for column in patterns.labels %}
    shown.{{ column | name }},
{% endfor %}
    matches.has_consequent::boolean as has_consequent
from {{ matches }} as matches
inner join (
    select rules.rule, rule_id, patterns.label, patterns.antecedent_label, patterns.consequent_label
    from {{ rules }} as rules
    inner join {{ patterns.rows }} as patterns using (rule_id)
) as shown on shown.rule = matches.rule
inner join {{ keys }} as keys on keys.basket = matches.basket
{% endmacro %}

{% macro reach(matches) %}
-- One row: the patterns that match anything, and the baskets that any matches.
select
    (select count(*) from (select distinct rule from {{ matches }})),
    (select count(*) from (select distinct basket from {{ matches }}))
{% endmacro %}
