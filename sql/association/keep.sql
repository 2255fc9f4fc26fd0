{% from 'association/macros.sql' import rule_key, share %}

{% macro kept(rules, keep, scaled) %}
-- One row per rule that `keep` leaves.
select *
from {{ rules }}
{% if keep == 'productive' %}
where {{ share('count', 'antecedent_count', scaled) }} > best_general
{% else %}
where not is_redundant
{% endif %}
{% endmacro %}

{% macro meeting(rules, meeting) %}
-- One row per rule that `having` leaves.
select * from {{ rules }}
where {{ rule_key('antecedent', 'consequent') }} in (select sqlmine_rule from {{ meeting }})
{% endmacro %}
