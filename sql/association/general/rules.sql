-- One row per rule that passed.
{% for level in levels %}
select
    (key >> 32)::integer as antecedent,
    (key & 4294967295)::integer as consequent,
    {{ loop.index }}::tinyint as antecedent_size,
    * exclude (key, best)
from {{ level }}
where itemset is not null
{% if not loop.last %}union all{% endif %}

{% endfor %}
