{# Whether a count over its antecedent's reaches the threshold, in whole numbers. #}
{% macro passes(count, antecedent_count, confidence, wide) -%}
{{ count | safe }}::{{ wide }} * {{ confidence.denominator }} - {{ confidence.margin }}
        >= {{ antecedent_count | safe }}::{{ wide }} * {{ confidence.numerator }}
{%- endmacro %}

{# A rule as one number, made of the ids of its sides. #}
{% macro rule_key(antecedent, consequent) -%}
(({{ antecedent | safe }}::bigint << 32) + {{ consequent | safe }})
{%- endmacro %}

{# A row for each place in a list of up to this length. The optimizer takes `unnest` to add no
   rows, and so would build its hash tables on the larger side. #}
{% macro places(length) -%}
cross join range(1, {{ length + 1 }}) as places(place)
{%- endmacro %}

{# The order of offers. A rule that offers an item alone is at least as confident as one that
   offers it with others, and its lift is the item's own. #}
{% macro best_first() -%}
confidence desc, offered_with asc, lift desc, count desc, rule_id asc, item asc
{%- endmacro %}
