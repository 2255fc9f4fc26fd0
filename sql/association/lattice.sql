{# What the compiled code of association/lattice.py fetches, and what it hands back. #}

{% macro sets(min_size, sets) %}
-- One row per itemset. Those that are not split are there as the sides of rules.
select id, codes::integer[] as codes, size, count::integer as count, (is_wanted and size >= {{ min_size }})::tinyint as is_split
from {{ sets }}
{% endmacro %}

{% macro barred(items, flag) %}
-- One row per item that may not be in a consequent.
select code from {{ items }} where flags & {{ flag }} = 0
{% endmacro %}

{% macro basket_counts(sets) %}
-- One row per itemset, with its segment's N.
select id, basket_count::integer from {{ sets }}
{% endmacro %}

{% macro rules(rules) %}
-- One row per rule, in the types that the compiled code writes.
select antecedent, consequent, itemset, antecedent_size, size, count::integer as count, antecedent_count::integer as antecedent_count
from {{ rules }}
{% endmacro %}

{% macro found(columns, found) %}
-- One row per rule, in the types that SQL gives them.
select * replace (
{% if 'is_redundant' in columns %}
    is_redundant::boolean as is_redundant,
{% endif %}
    count::bigint as count,
    antecedent_count::bigint as antecedent_count
)
from {{ found }}
{% endmacro %}
