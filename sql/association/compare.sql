-- One row per needed rule with an antecedent of this size, against its more general rules.
{% if shorter %}
select
    rule.antecedent, rule.consequent, rule.passed, rule.size, rule.count, rule.antecedent_count,
    max(greatest(general.best_general, general.count::double / general.antecedent_count))
        as best_general,
    bool_or(general.count = rule.count) as is_redundant
from (
    select *, xor(antecedent, fingerprint_of[code]) as general_antecedent
    from (select * exclude (codes), unnest(codes) as code from {{ needed }})
    cross join {{ dictionary }}
) as rule
inner join {{ shorter }} as general
    on general.antecedent = rule.general_antecedent and general.consequent = rule.consequent
group by all
{% else %}
-- Only the empty antecedent is more general, and its confidence is the consequent's support.
select
    rule.* exclude (codes),
    side.count::double / {{ basket_count }} as best_general,
    false as is_redundant
from {{ needed }} as rule
inner join {{ sets }} as side on side.fingerprint = rule.consequent
{% endif %}
