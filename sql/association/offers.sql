{% from 'association/macros.sql' import best_first, rule_key %}
{% from 'inputs/macros.sql' import item_text %}
{# Choosing each basket's best offers. An offer is a rule with one item of its consequent. #}

{% macro offers(rules, antecedents, item_type) %}
-- One row per rule with one of these antecedents and item of its consequent, the best first.
select
    *,
    {{ item_text('item' | name, item_type) }} as text,
    (row_number() over (order by {{ best_first() }}))::integer as place
from (
    select
        id, unnest(consequent) as item, len(consequent) as offered_with,
        rule_id, antecedent_label, confidence, lift, count
    from {{ rules }}
    inner join {{ antecedents }} using (segment, antecedent)
)
{% endmacro %}

{% macro contenders(offers, antecedents, known) %}
-- One row per offer that could be its item's best for some basket. It cannot if a better one needs
-- only a part of its antecedent, which on dense data rules out nearly all.
with targets as materialized (
    select id, place, key, min(place) over (partition by segment, text) as target
    from {{ offers }}
    inner join {{ antecedents }} using (id)
    left join {{ known }} using (segment, text)
),

parts as (
    select whole.id, part.id as part_id
    from (
        select id, unnest(list_transform(range(len(keys)), lambda n: keys[:n] || keys[n + 2:])) as keys
        from {{ antecedents }}
    ) as whole
    inner join {{ antecedents }} as part using (keys)
)

select *
from targets
where place not in (
    select own.place
    from targets as own
    inner join parts using (id)
    inner join targets as general  -- As one key, or the optimizer may join on the target first.
        on {{ rule_key('general.id', 'general.target') }} = {{ rule_key('part_id', 'own.target') }}
    where general.place < own.place
)
{% endmacro %}

{% macro needed(antecedents, contenders) %}
select id, keys from {{ antecedents }} where id in (select id from {{ contenders }})
{% endmacro %}

{% macro best(covers, contenders, words, per_basket) %}
-- One row per basket and offer that it gets. Baskets stay bits until each item has its best rule:
-- an offer takes the baskets that no better offer of its item took, and that lack the item.
with taken as (
    select
        place,
        key,
        word,
        bits & ~coalesce(bit_or(bits) over (
            partition by target, word order by place asc rows between unbounded preceding and 1 preceding
        ), 0::ubigint) as bits
    from {{ covers }}
    inner join {{ contenders }} using (id)
),

lacking as (
    select place, word, taken.bits & ~coalesce(words.bits, 0::ubigint) as bits
    from taken
    left join {{ words }} as words using (key, word)
    where taken.bits <> 0
),

bytes as (
    select place, word * 64 + shift as first, (bits >> shift::ubigint) & 255 as byte
    from lacking, range(0, 64, 8) as shifts(shift)
    where byte <> 0
)

select
    first + bit as basket,
    (row_number() over (partition by basket order by place asc))::integer as rank,
    place
from bytes, range(8) as bits(bit)
where (byte >> bit::ubigint) & 1 = 1
qualify rank <= {{ per_basket }}
{% endmacro %}

{% macro served(best) %}
select count(*) from {{ best }} where rank = 1
{% endmacro %}

{% macro table(best, offers, keys, names, items) %}
-- One row per basket and offer, as users see it.
select
{% for column in names %}
    keys.key_{{ loop.index }} as {{ column | name }},
{% endfor %}
    best.rank,
    offers.item,
    {% if items %}coalesce(items.label, offers.text){% else %}offers.text{% endif %} as label,
    offers.rule_id, offers.antecedent_label, offers.confidence, offers.lift
from {{ best }} as best
inner join {{ keys }} as keys on keys.basket = best.basket
inner join {{ offers }} as offers on offers.place = best.place
{% if items %}
left join (select item::varchar as text, min(label) as label from {{ items.name }} group by item) as items
    on items.text = offers.text
{% endif %}
{% endmacro %}
