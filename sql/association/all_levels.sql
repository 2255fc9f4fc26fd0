-- One row per rule.
{% for level in levels %}
select antecedent, consequent, itemset, antecedent_size, size, count, antecedent_count
from {{ level }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
