-- One row per rule that passed.
{% for level in levels %}
select
    antecedent, consequent, {{ loop.index }} as antecedent_size, size, count, antecedent_count,
    best_general, is_redundant
from {{ level }}
where passed
{% if not loop.last %}union all{% endif %}

{% endfor %}
