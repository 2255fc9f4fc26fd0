{% from 'association/macros.sql' import rule_key %}
{% from 'statistics/tails.sql' import log_normal_tail %}
{# From the counted rules to NAME_validation: see validation/verdicts.py. #}

{% macro testable(rules) %}
select * from {{ rules }} where antecedent_count > 0 and consequent_count > 0
{% endmacro %}

{% macro tested(rules, measured, measures) %}
-- One row per rule that can be tested. `chance_p` is the weaker of its two tests.
select
    stored_id, rules.antecedent, rules.consequent, antecedent_size, fingerprint, rules.count,
{% for measure in measures %}
    measured.{{ measure | name }},
{% endfor %}
    greatest(p_value, baseline_p_value) as chance_p
from {{ rules }} as rules
inner join {{ measured }} as measured on sqlmine_rule = {{ rule_key('rules.antecedent', 'rules.consequent') }}
{% endmacro %}

{% macro promising(tested, level) %}
-- One row per rule that might yet hold, and so is worth the tests of its items.
select *, null as item_tests from {{ tested }} where chance_p <= {{ level }}
{% endmacro %}

{% macro holm(tested, scored, level) %}
-- One row per tested rule. Its p-value is that of its weakest test. In Holm's method, the smallest
-- of m p-values must be within level / m, the next within level / (m - 1), until one fails.
with weakest_items as (
    select antecedent, consequent, min(least(basket_z, customer_z)) as z
    from {{ scored }}
    group by antecedent, consequent
),

ranked as materialized (
    select
        *,
        greatest(chance_p, exp({{ log_normal_tail('z') }})) as p,
        row_number() over (order by p desc) as remaining
    from {{ tested }}
    left join weakest_items using (antecedent, consequent)
)

select
    *,
    case
        when remaining > (select coalesce(max(remaining), 0) from ranked where p * remaining > {{ level }}) then 'holds'
        when p <= {{ level }} then 'unsure'
        when chance_p <= {{ level }} then 'padded'
        else 'chance'
    end as verdict
from ranked
{% endmacro %}

{% macro all(rules, judged, measures) %}
-- One row per stored rule.
select
    stored_id as rule_id,
    antecedent_count,
    rules.count,
    rules.count / nullif(antecedent_count, 0) as confidence,
{% for measure in measures %}
    {{ measure | name }},
{% endfor %}
    verdict is not distinct from 'holds' as holds,
    coalesce(verdict, 'unseen') as verdict
from {{ rules }} as rules
left join {{ judged }} using (stored_id)
{% endmacro %}

{% macro table(verdicts, stored) %}
-- One row per stored rule, as users see it.
select
{% for column in stored.table.segments %}
    mined.{{ column | name }},
{% endfor %}
    verdicts.*,
    {%+ if stored.ranked %}ranked.rank{% else %}null::integer{% endif %} as rank,
    antecedent, consequent, antecedent_label, consequent_label,
    mined.count as mined_count,
    mined.confidence as mined_confidence,
    mined.lift as mined_lift,
    {%+ if 'adjusted_lift' in stored.table.types %}mined.adjusted_lift{% else %}null::double{% endif %} as mined_adjusted_lift
from {{ verdicts }} as verdicts
inner join {{ stored.relation }} as mined on mined.rule_id = verdicts.rule_id
{% if stored.ranked %}
left join (select rule_id, rank from {{ stored.ranked.name }}) as ranked on ranked.rule_id = verdicts.rule_id
{% endif %}
{% endmacro %}

{% macro tally(verdicts) %}
select verdict, count(*) from {{ verdicts }} group by verdict
{% endmacro %}

{% macro overview(validation, last_rank) %}
-- One row: the rules up to this rank, and those of them that hold. Then the mean confidence, as
-- mined and now, of the rules whose antecedent was seen.
select
    count(*) filter (where rank <= {{ last_rank }}),
    count(*) filter (where rank <= {{ last_rank }} and holds),
    avg(mined_confidence) filter (where confidence is not null),
    avg(confidence)
from {{ validation }}
{% endmacro %}
