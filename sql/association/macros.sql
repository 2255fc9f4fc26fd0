{# A rule as one number, made of the ids of its sides. #}
{% macro rule_key(antecedent, consequent) -%}
(({{ antecedent | safe }}::bigint << 32) + {{ consequent | safe }})
{%- endmacro %}

{# The order of offers. A rule that offers an item alone is at least as confident as one that
   offers it with others, and its lift is the item's own. #}
{% macro best_first() -%}
confidence desc, offered_with asc, lift desc, count desc, rule_id asc, item asc
{%- endmacro %}
