{% from 'association/macros.sql' import as_double %}
-- One row per rule with a one-item consequent whose confidence, at the low end of its Wilson
-- interval, still beats every more general rule.
select *
from {{ rules }}
where
    size = antecedent_size + 1
    and (
        count + {{ z * z / 2 }}
        - {{ z }} * sqrt(count::double * (antecedent_count - count) / antecedent_count + {{ z * z / 4 }})
    ) / (antecedent_count + {{ z * z }}) > {{ as_double('best_general', scaled) }}
