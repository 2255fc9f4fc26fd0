-- One row per rule.
{% for table in tables %}
select antecedent, consequent, itemset, antecedent_size, size, count, antecedent_count{% if compared %}, best_general, is_redundant{% endif %}

from {{ table }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
