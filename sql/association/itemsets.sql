{% from 'association/macros.sql' import passes %}
{% from 'frequent/macros.sql' import look_up %}
{# The small queries around the numbered itemsets, and around splitting them into rules. #}

{% macro stored(itemsets, sides) %}
-- One row per frequent itemset.
select
    fingerprint,
    codes,
    len(codes)::tinyint as size,
    count,
    segment,
    basket_count,
    is_wanted,
{% for column in sides if column != 'fingerprint' %}
    {{ column | name }},
{% endfor %}
from {{ itemsets }}
{% endmacro %}

{% macro first_row(stored) %}
-- In a transaction, rowids start from a very large one.
select min(rowid) from {{ stored }}
{% endmacro %}

{% macro numbered(stored, first) %}
-- One row per frequent itemset, with its number.
select (rowid{% if first %} - {{ first }}{% endif %})::integer as id, * from {{ stored }}
{% endmacro %}

{% macro rare_enough(sets, dictionary, min_size, confidence, wide) %}
-- One row per size of itemset, and number of its items that would make a passing antecedent alone.
select
    size,
    len(list_filter(
        {{ look_up('count_of') }},
        lambda alone: {{ passes('count', 'alone', confidence, wide) }}
    )) as rare,
    count(*)
from {{ sets }}
cross join {{ dictionary }}
where size >= {{ min_size }} and is_wanted
group by size, rare
{% endmacro %}

{% macro rules(levels) %}
-- One row per rule, out of the tables of confident.sql.
{% for level in levels %}
select antecedent, consequent, itemset, antecedent_size, size, count, antecedent_count from {{ level }}
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro sides_of(sets, rules) %}
-- One row per itemset that is a side of one of these rules.
select * from {{ sets }} where id in (select unnest([antecedent, consequent]) from {{ rules }})
{% endmacro %}
