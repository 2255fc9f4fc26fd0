{% from 'association/macros.sql' import rule_key %}
{# The baskets on their way to the kernel that finds companions, and those on their way back. #}

{% macro products(population) %}
-- One row per item that is no category of a taxonomy. An item with no class in `across` has -1.
select
    rank, code, segment, flags::integer as flags,
    {%+ if population.classes %}coalesce(classes[1], -1){% else %}-1{% endif %}::integer as class
from {{ population.vocabulary }}
{% if population.classes %}
left join {{ population.classes }} using (node)
{% endif %}
{% if population.parents %}
where node in (select rank from {{ population.parents }})
{% endif %}
{% endmacro %}

{% macro lines(lines, products) %}
-- One row per line of a product, as one number. A line may repeat.
select (basket::bigint << 32) + rank as line
from {{ lines }}
where rank in (select rank from {{ products }})
{% endmacro %}

{% macro item_counts(counts, products) %}
select code, count from {{ counts }} inner join {{ products }} using (rank)
{% endmacro %}

{% macro as_itemsets(item_counts) %}
select [code] as codes, count from {{ item_counts }}
{% endmacro %}

{% macro as_rules(pairs, products, sets) %}
-- One row per item and companion, as a rule from the one to the other.
with ids as (
    select rank, id, count, count(*) over (partition by products.segment) as items
    from {{ products }} as products
    inner join {{ sets }} on code = codes[1]
)

select
    own.id as antecedent,
    other.id as consequent,
    2 as size,
    pairs.count,
    own.count as antecedent_count,
    own.items * (own.items - 1) / 2 as possible_pairs,
    place, evidence, weight
from {{ pairs }} as pairs
inner join ids as own on own.rank = pairs.rank
inner join ids as other on other.rank = pairs.other
{% endmacro %}

{% macro table(measured, rules, level) %}
-- One row per item and companion, as users see it. The kernel only estimates chance, so a
-- companion may prove to be under its baseline. It then goes, unless it is the item's first.
select
    measured.*,
    measured.antecedent[1] as item,
    measured.consequent[1] as related_item,
    antecedent_label as label,
    consequent_label as related_label,
    antecedent_count as item_count,
    (row_number() over (partition by rules.antecedent order by place asc))::integer as rank,
    baseline_p_value * possible_pairs <= {{ level }} as is_significant,
    evidence,
    weight
from {{ measured }} as measured
inner join {{ rules }} as rules on sqlmine_rule = {{ rule_key('rules.antecedent', 'rules.consequent') }}
where place = 1 or rules.count >= rules.baseline_count * (1 - 1e-9)
{% endmacro %}

{% macro served(pairs) %}
-- One row: the items with a companion, and those whose first rests on a single basket.
select count(*), count(*) filter (where count = 1) from {{ pairs }} where place = 1
{% endmacro %}
