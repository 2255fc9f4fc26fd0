{% from 'frequent/macros.sql' import number %}
-- One row per split that reaches the confidence threshold, compared in whole numbers.
select
    side.fingerprint as antecedent,
    {{ number('side') }}::integer as antecedent_id,
    splits.consequent,
    splits.antecedent_size,
    splits.size,
    splits.count,
    side.count as antecedent_count,
{% if grows %}
    splits.itemset,
    splits.stem,
    splits.last_code
{% endif %}
from {{ splits }} as splits
inner join {{ sets }} as side on side.fingerprint = xor(splits.itemset, splits.consequent)
where
    splits.count::{{ wide }} * {{ min_confidence.denominator }}
    >= side.count::{{ wide }} * {{ min_confidence.numerator }}
{% if most %}
limit {{ most }}
{% endif %}
