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

{% macro outcomes(hidden, sought, shown, offers, matched, per_basket) %}
-- One row per segment and outcome, with its `baskets`. An outcome is the hidden item's place among
-- the offers, and the number that rules made; and the same for the best sellers that a basket lacks.
with best_sellers as materialized (
    select key, segment, row_number() over (partition by segment order by key asc) as place
    from (select * from {{ matched.known }} qualify may_fill = bool_or(may_fill) over (partition by segment))
),

sought as materialized {{ sought }},

offered as (
    select basket, min(rank) filter (where offers.key = sought.key) as found_at, count_if(rule >= 0) as from_rules
    from {{ offers }} as offers
    left join sought using (basket)
    group by basket
),

held as (
    select basket, count(*) as sellers, count_if(shown.key < sought.key) as better_sellers
    from (select distinct basket, key from {{ shown }} semi join best_sellers using (key)) as shown
    left join sought using (basket)
    group by basket
),

outcomes as (
    select
        hidden.segment,
        found_at,
        coalesce(from_rules, 0) as from_rules,
        place - coalesce(better_sellers, 0) as seller_at,
        coalesce(stocked, 0) - coalesce(sellers, 0) as from_sellers
    from {{ hidden }} as hidden
    left join offered using (basket)
    left join held using (basket)
    left join (select basket, place from sought inner join best_sellers using (key)) using (basket)
    left join (
        select basket, stocked
        from {{ matched.carts }}
        inner join (select segment, count(*) as stocked from best_sellers group by segment) using (segment)
    ) using (basket)
)

select
    segment, found_at, from_rules,
    if(seller_at <= {{ per_basket }}, seller_at, null) as seller_at,
    least(from_sellers, {{ per_basket }}) as from_sellers,
    count(*) as baskets
from outcomes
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
