{% from 'association/macros.sql' import rule_id %}
-- One row per rule that `keep` and `having` leave.
select *
from {{ rules }} as rules
where
{% if keep == 'productive' %}
    count::double / antecedent_count > best_general
{% else %}
    {% if keep == 'nonredundant' %}not is_redundant{% else %}true{% endif %}

{% endif %}
{% if meeting %}
    and {{ rule_id('rules') }} in (select rule_id from {{ meeting }})
{% endif %}
