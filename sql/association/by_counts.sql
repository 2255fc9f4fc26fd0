{% from 'frequent/macros.sql' import look_up %}
-- One row per rule that reaches any lift asked for, with an antecedent of allowed items.
select antecedent, consequent, itemset, antecedent_size, size, count, antecedent_count
from {{ cells }}
where
    true
{% if min_lift %}
    and n::hugeint * f11 * {{ min_lift.denominator }} >= x::hugeint * y * {{ min_lift.numerator }}
{% endif %}
{% if antecedent_flag %}
    and antecedent in (
        select id
        from {{ sets }}
        cross join {{ dictionary }}
        where list_aggregate({{ look_up('flags_of') }}, 'bit_and') & {{ antecedent_flag }} <> 0
    )
{% endif %}
