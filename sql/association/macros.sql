{# A rule as one number, made of the ids of its sides. #}
{% macro rule_key(antecedent, consequent) -%}
(({{ antecedent | safe }}::bigint << 32) + {{ consequent | safe }})
{%- endmacro %}
