{% from 'frequent/macros.sql' import as_uuid %}
{% from 'association/macros.sql' import rule_key %}
{% set z = '1.959963984540054::double' %}
-- One row per rule, as users see it. Each measure is a fraction of its contingency table, as
-- measures.toml declares it.
select
    segment,
{% if 'rank' in columns %}
    rank,
{% endif %}
    {{ rule_key('cells.antecedent', 'cells.consequent') }} as sqlmine_rule,
    {{ as_uuid('xor(xor(antecedent_fingerprint, consequent_fingerprint), consequent_fingerprint >> 1)' | safe) }} as rule_id,
    {{ as_uuid('xor(antecedent_fingerprint, consequent_fingerprint)' | safe) }} as itemset_id,
{% if 'items' in sides %}
    antecedent_items as antecedent,
    consequent_items as consequent,
{% endif %}
{% for column in ['absent', 'label'] if column in sides %}
    {{ ('antecedent_' + column) | name }},
    {{ ('consequent_' + column) | name }},
{% endfor %}
    size::integer as size,
    count,
{% for cell in ['f11', 'f10', 'f01', 'f00'] %}
    {{ cell | name }}::bigint as {{ cell | name }},
{% endfor %}
{% for measure, entry in measures.items() %}
    {% set over, under = entry.numerator.format(z=z) | safe, entry.denominator.format(z=z) | safe %}
    {% if entry.can_divide_by_zero is defined %}
    if(({{ under }}) = 0, nullif(sign({{ over }}), 0) * 'inf'::double, ({{ over }})::double / ({{ under }}))
    {%- else %}
    ({{ over }})::double / ({{ under }})
    {%- endif %} as {{ measure | name }},
{% endfor %}
{% if 'max_p_value' in columns %}
    exp(greatest(log_p, log_baseline_p)) as max_p_value,
{% endif %}
{% if 'pair_id' in columns %}
    is_significant,
{% endif %}
{% if compared %}
    improvement,
    improvement > 0 as is_productive,
    is_redundant::boolean as is_redundant,
{% endif %}
{% if 'rarest' in sides %}
    least(antecedent_rarest, consequent_rarest) as rarest,
    greatest(antecedent_commonest, consequent_commonest) as commonest,
    rarest::double / commonest as support_ratio,
    rarest::{{ wide }} * {{ cross_support.denominator }}
        < commonest::{{ wide }} * {{ cross_support.numerator }} as is_cross_support,
{% endif %}
from {{ cells }} as cells
{% if 'rank' in columns %}
order by rank asc
{% endif %}
