-- One row per rule, in the types that SQL gives them.
select * replace (
{% if 'is_redundant' in columns %}
    is_redundant::boolean as is_redundant,
{% endif %}
    count::bigint as count,
    antecedent_count::bigint as antecedent_count
)
from {{ found }}
