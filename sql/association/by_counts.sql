-- One row per rule that reaches any lift asked for, with an antecedent of allowed items.
select antecedent, antecedent_id, consequent, antecedent_size, size, count, antecedent_count
from {{ cells }}
where
    true
{% if min_lift %}
    and n::hugeint * f11 * {{ min_lift.denominator }} >= x::hugeint * y * {{ min_lift.numerator }}
{% endif %}
{% if antecedent_flag %}
    and antecedent in (select fingerprint from {{ sets }} where flags_shared & {{ antecedent_flag }} <> 0)
{% endif %}
