-- One row per rule, with what a comparison needs. A column that the rules lack is NULL.
select
{% for column in segments %}
    {{ column | name }},
{% endfor %}
{% for column, type in {
    'rule_id': 'uuid', 'antecedent_label': 'varchar', 'consequent_label': 'varchar',
    'count': 'bigint', 'support': 'double', 'confidence': 'double', 'lift': 'double',
}.items() %}
    {{ column | name if column in types else none }}::{{ type | safe }} as {{ column | name }},
{% endfor %}
{% if 'rule_id' in types %}
from {{ rules }}
{% else %}
limit 0
{% endif %}
