{% from 'association/macros.sql' import rule_key %}
-- One row per rule that passed.
select rules.*, best_general, is_redundant
from {{ rules }} as rules
inner join (
{% for level in levels %}
    select key, best_general, is_redundant from {{ level }}{% if not loop.last %} union all{% endif %}

{% endfor %}
) on key = {{ rule_key('antecedent', 'consequent') }}
