{# The small queries around the numbered itemsets, and around splitting them into rules. #}

{% macro numbered(itemsets) %}
select (row_number() over () - 1)::integer as id, * from {{ itemsets }}
{% endmacro %}

{% macro stored(itemsets, sides) %}
-- One row per frequent itemset.
select
    id, fingerprint, codes, size, count, segment, basket_count, is_wanted,
{% for column in sides if column != 'fingerprint' %}
    {{ column | name }},
{% endfor %}
from {{ itemsets }}
{% endmacro %}

{% macro unsplit(sets, min_size) %}
-- One row per itemset to split, as a rule with all of its items on the left.
select id as antecedent, -1 as consequent, id as itemset, size, count, 0 as last_moved
from {{ sets }}
where size >= {{ min_size }} and is_wanted
{% endmacro %}

{% macro rules(levels) %}
-- One row per rule, out of the tables of split.sql.
{% for level in levels %}
select * exclude (last_moved) from {{ level }}{% if not loop.last %} union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro sides_of(sets, rules) %}
-- One row per itemset that is a side of one of these rules.
select * from {{ sets }} where id in (select unnest([antecedent, consequent]) from {{ rules }})
{% endmacro %}
