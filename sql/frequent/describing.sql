{% from 'frequent/macros.sql' import look_up %}

{# An itemset's fingerprint is the XOR of its items', so that a subset's follows by arithmetic. #}
{% macro fingerprint() -%}
list_aggregate({{ look_up('fingerprint_of') }}, 'bit_xor')
{%- endmacro %}
