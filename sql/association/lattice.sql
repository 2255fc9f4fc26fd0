{# What the compiled code of association/lattice.py fetches. #}

{% macro sets(min_size, sets) %}
-- One row per itemset. Those that are not split are there as the sides of rules.
select id, codes::integer[] as codes, size, count::integer as count, (is_wanted and size >= {{ min_size }})::tinyint as is_split
from {{ sets }}
{% endmacro %}

{% macro barred(items, flag) %}
-- One row per item that may not be in a consequent.
select code from {{ items }} where flags & {{ flag }} = 0
{% endmacro %}

{% macro rules(rules, sets) %}
-- One row per rule, with its consequent's support. Those of one consequent share work, so are adjacent.
select
    antecedent, consequent, itemset, antecedent_size, rules.size, rules.count, antecedent_count,
    side.count::double / basket_count as support
from {{ rules }} as rules
inner join {{ sets }} as side on side.id = rules.consequent
order by consequent asc
{% endmacro %}
