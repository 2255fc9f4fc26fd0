{% from 'frequent/macros.sql' import look_up %}
{% from 'association/macros.sql' import rule_key %}
{# The options that leave rules out. #}

{% macro by_counts(cells, min_lift=none) %}
-- One row per rule that reaches any lift asked for, without its contingency table.
select antecedent, consequent, itemset, antecedent_size, size, count, antecedent_count
from {{ cells }}
{% if min_lift %}
where n::hugeint * f11 * {{ min_lift.denominator }} >= x::hugeint * y * {{ min_lift.numerator }}
{% endif %}
{% endmacro %}

{% macro by_antecedent(rules, sets, dictionary, flag) %}
-- One row per rule whose antecedent's items all have this flag.
select *
from {{ rules }}
where antecedent in (
    select id
    from {{ sets }}
    cross join {{ dictionary }}
    where list_aggregate({{ look_up('flags_of') }}, 'bit_and') & {{ flag }} <> 0
)
{% endmacro %}

{% macro by_keep(rules, keep) %}
select * from {{ rules }} where {% if keep == 'productive' %}improvement > 0{% else %}not is_redundant{% endif +%}
{% endmacro %}

{% macro by_having(rules, meeting) %}
-- One row per rule that is among those of measures.sql that meet `having`.
select * from {{ rules }}
where {{ rule_key('antecedent', 'consequent') }} in (select sqlmine_rule from {{ meeting }})
{% endmacro %}
