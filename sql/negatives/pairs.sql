{% from 'frequent/macros.sql' import all_differ, look_up, per_segment %}
{# Pairs of itemsets that avoid each other, laid out as rules from one to the other. #}

{% macro candidates(thresholds, sets, max_size, min_size, include, dictionary, most) %}
-- One row per two disjoint frequent itemsets that chance would put in enough baskets together.
with sides as (
    select *, {{ per_segment(thresholds) }}::hugeint * basket_count as needed
    from {{ sets }}
    where size < {{ max_size }}
    qualify count::hugeint * max(count) over (partition by segment) >= needed
),

-- The commoner side must reach the square root of what is needed, which few do.
pairs as (
    select
        a.codes[1] < b.codes[1] as is_first,
        if(is_first, a.id, b.id) as antecedent,
        if(is_first, b.id, a.id) as consequent,
        if(is_first, a.size, b.size) as antecedent_size,
        a.size + b.size as size,
        if(is_first, a.count, b.count) as antecedent_count,
        a.count::hugeint * b.count as product,
        a.basket_count,
        a.codes || b.codes as codes
    from sides as a
    inner join sides as b
        on a.segment = b.segment and (a.count > b.count or a.count = b.count and a.id < b.id)
    where
        a.count::hugeint * a.count >= a.needed
        and a.count::hugeint * b.count >= a.needed
        and a.size + b.size between {{ min_size }} and {{ max_size }}
        and not list_has_any(a.codes, b.codes)
)

select pairs.*
from pairs
{% if include %}
cross join {{ dictionary }}
where list_aggregate({{ look_up('flags_of') }}, 'bit_or') & {{ include }} <> 0
{% endif %}
limit {{ most }}
{% endmacro %}

{% macro untied(unions, ties) %}
-- One row per pair that is not kept apart by construction, as two values of one attribute are.
select unions.*
from {{ unions }} as unions
{% if ties %}
cross join {{ ties }}
where {{ all_differ('ties_of') }}
{% endif %}
{% endmacro %}

{% macro rare(unions, counts) %}
-- One row per pair that meets in fewer baskets than chance would have it.
select
    antecedent, consequent, null::integer as itemset, antecedent_size, size,
    coalesce(counts.count, 0) as count, antecedent_count
from {{ unions }}
left join {{ counts }} as counts using (id)
where coalesce(counts.count, 0)::hugeint * basket_count < product
{% endmacro %}

{% macro flagged(pairs, passing, only_those) %}
-- One row per pair, and whether it is among those that pass the tests of chance.
select pairs.*, passing.passes is not null as is_significant
from {{ pairs }} as pairs
left join (select antecedent, consequent, true as passes from {{ passing }}) as passing using (antecedent, consequent)
{% if only_those %}
where passing.passes
{% endif %}
{% endmacro %}

{% macro significant_count(pairs) %}
select count(*) from {{ pairs }} where is_significant
{% endmacro %}

{% macro table(rules) %}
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
{% endmacro %}
