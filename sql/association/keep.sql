{% from 'association/macros.sql' import rule_key, share %}
-- One row per rule that `keep` and `having` leave.
select *
from {{ rules }} as rules
where
{% if keep == 'productive' %}
    {{ share('count', 'antecedent_count', scaled) }} > best_general
{% else %}
    {% if keep == 'nonredundant' %}not is_redundant{% else %}true{% endif %}

{% endif %}
{% if meeting %}
    and {{ rule_key('antecedent', 'consequent') }} in (select sqlmine_rule from {{ meeting }})
{% endif %}
