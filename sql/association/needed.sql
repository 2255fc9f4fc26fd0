-- One row per rule with an antecedent of this size that passed, or is more general than one that did.
with wanted as (
    select antecedent, consequent, true as passed from {{ rules }} where antecedent_size = {{ size }}
{% if longer %}
    union all
    select xor(antecedent, fingerprint_of[code]), consequent, false
    from (select antecedent, consequent, unnest(codes) as code from {{ longer }})
    cross join {{ dictionary }}
{% endif %}
)

select
    antecedent,
    consequent,
    passed,
    side.codes,
    whole.size,
    whole.count,
    side.count as antecedent_count
from (select antecedent, consequent, bool_or(passed) as passed from wanted group by all)
inner join {{ sets }} as side on side.fingerprint = antecedent
inner join {{ sets }} as whole on whole.fingerprint = xor(antecedent, consequent)
