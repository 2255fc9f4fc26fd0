-- One row per rule.
{% for level in levels %}
select antecedent, antecedent_id, consequent, antecedent_size, size, count, antecedent_count
from {{ level }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
