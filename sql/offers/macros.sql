{# What `recommend` and the stored macro NAME_recommend share, so that they make the same offers. #}

{% macro as_rules(table, kind) %}
-- One row per stored rule, with the weight of its vote. A companion is a rule of two items.
{% if kind == 'related' %}
select
    * exclude (item, related_item, label, related_label, rank),
    [item] as antecedent,
    [related_item] as consequent,
    label as antecedent_label,
    related_label as consequent_label,
    weight as rule_weight
{% else %}
select *, confidence as rule_weight
{% endif %}
from {{ table }}
{% endmacro %}

{# A power of a share, as a whole number, so that the order of a sum cannot matter. Wide baskets
   inflate the confidence of many rules at once, so a weak rule must count for less. #}
{% macro vote(share, kind) -%}
{% set square %}({{ share | name }} * {{ share | name }}){% endset %}
round({{ square }}{% if kind == 'rules' %} * {{ square }}{% endif %} * {{ 2 ** 40 }})::bigint
{%- endmacro %}

{% macro as_score(votes) -%}
{{ votes | name }} / {{ 2 ** 40 }}
{%- endmacro %}

{# The order of an item's rules. One that offers it alone is at least as confident as one that
   offers it with others, and its lift is the item's own. #}
{% macro best_first() -%}
rule_weight desc, len(consequent) asc, lift desc, count desc, rule_id asc
{%- endmacro %}

{# Whether `item` may be offered as a best seller. A taxonomy's categories are named level=value. #}
{% macro may_fill(fillers, rules) -%}
{% if fillers == 'consequents' %}
item in (select unnest(consequent) from {{ rules }})
{%- elif fillers == 'products' %}
not contains(item::varchar, '=')
{%- else %}
{{ fillers == 'all' }}
{%- endif %}
{%- endmacro %}

{# The columns of an offer, after its rank. A best seller is the rule with no antecedent. #}
{% macro offer_columns() -%}
item,
    label,
    rule_id,
    antecedent_label,
    coalesce(confidence, support) as confidence,
    coalesce(lift, 1) as lift,
    rule_id is null as is_best_seller,
    if(rule_id is null, 'Best seller', 'Goes with ' || antecedent_label) as reason,
    {{ as_score('total_votes') }} as score
{%- endmacro %}
