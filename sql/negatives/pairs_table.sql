-- One row per pair, as users see it.
select
    *,
    rule_id as pair_id,
    antecedent as items_a,
    consequent as items_b,
    antecedent_label as label_a,
    consequent_label as label_b,
    ((f11 + f10)::hugeint * (f11 + f01))::double / (f11 + f10 + f01 + f00) as expected_count
from {{ rules }}
