{% from 'inputs/macros.sql' import item_text %}
{% from 'validation/macros.sql' import seeded_key %}
{# From the test sample to NAME_evaluation: see validation/evaluation.py. #}

{% macro hidden(population, reading, seed) %}
-- One row per basket of two or more products, with the one to hide, by its rank as it was read.
with products as (
    select rank, node, segment, {{ item_text('item' | name, population.baskets.item_type) }} as text
    from {{ population.vocabulary }}
{% if population.parents %}
    where node in (select rank from {{ population.parents }})
{% endif %}
)

select basket, any_value(segment) as segment, arg_min(node, md5_number(seeded || '/' || text)) as rank
from {{ population.baskets.lines }}
inner join products using (rank)
inner join (select basket, {{ seeded_key(seed, reading.key_columns) }} as seeded from {{ reading.keys }}) using (basket)
group by basket
having min(node) < max(node)
{% endmacro %}

{% macro shown(lines, hidden) %}
-- One row per line that those baskets have left.
select lines.basket, lines.rank
from {{ lines }} as lines
inner join {{ hidden }} as hidden on hidden.basket = lines.basket
where hidden.rank <> lines.rank
{% endmacro %}

{% macro no_rules(rules) %}
select * from {{ rules }} limit 0
{% endmacro %}

{% macro best_sellers(matched) %}
-- One row per item of the rules' run. If none may fill up, as in an ordinary table, here the
-- consequents may, and so take the first keys.
select * replace ((row_number() over (order by segment asc, may_fill desc, key asc) - 1)::integer as key)
from (
    select * replace (
        if(bool_or(may_fill) over (), may_fill, item in (select unnest(consequent) from {{ matched.rules }})) as may_fill
    )
    from {{ matched.known }}
)
{% endmacro %}

{% macro of_products(matched, parents) %}
-- One row per rule that offers no category, numbered afresh. Only a product can be a hit.
select * replace ((row_number() over () - 1)::integer as rule)
from {{ matched.rules }}
where rule not in (
    select rule
    from (select rule, unnest(consequent)::varchar as text from {{ matched.rules }})
    inner join {{ matched.nodes.relation }} using (text)
    where node not in (select rank from {{ parents }})
)
{% endmacro %}

{% macro found(offers, sought) %}
-- One row per basket with an offer: the hidden item's place, if any, and the numbers of offers.
select
    basket,
    min(rank) filter (where offers.key = sought.key) as place,
    count(*)::integer as made,
    count_if(rule >= 0)::integer as made_by_rules
from {{ offers }} as offers
left join {{ sought }} as sought using (basket)
group by basket
{% endmacro %}

{% macro outcomes(hidden, by_rules, by_sales) %}
-- One row per segment and outcome, with its baskets. An outcome is the hidden item's place among
-- the offers, and how many of those the rules made; and the same for the best sellers.
select
    segment,
    by_rules.place as found_at,
    by_rules.made_by_rules as from_rules,
    by_sales.place as seller_at,
    by_sales.made as from_sellers,
    count(*) as baskets
from {{ hidden }}
left join {{ by_rules }} as by_rules using (basket)
left join {{ by_sales }} as by_sales using (basket)
group by all
{% endmacro %}

{% macro share(condition) -%}
sum(if({{ condition | safe }}, outcomes.baskets, 0)) / sum(outcomes.baskets)
{%- endmacro %}

{% macro table(outcomes, per_basket) %}
-- One row per segment and number of offers, as users see it.
select
    segment,
    k::integer as k,
    sum(outcomes.baskets)::bigint as basket_count,
    {{ share('found_at <= k') }} as hit_rate,
    {{ share('seller_at <= k') }} as best_seller_hit_rate,
    {{ share('from_rules >= k') }} as served,
    {{ share('from_sellers >= k') }} as best_seller_served
from {{ outcomes }} as outcomes
cross join range(1, {{ per_basket + 1 }}) as offers(k)
group by segment, k
order by segment asc, k asc
{% endmacro %}

{% macro overview(outcomes) %}
-- One row, for all the segments and all the offers: the baskets; the shares in which the offers,
-- the best sellers, and just one of the two found the item; and the share that a rule served.
select
    sum(baskets)::bigint,
    {{ share('found_at is not null') }},
    {{ share('seller_at is not null') }},
    {{ share('(found_at is null) <> (seller_at is null)') }},
    {{ share('from_rules > 0') }}
from {{ outcomes }} as outcomes
{% endmacro %}
