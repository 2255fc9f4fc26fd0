{% from 'inputs/macros.sql' import by_value, item_text, match_text %}
{# Matching stored rules' items and segments to those of some baskets, as text. #}

{% macro respelled(rules, items, nodes, is_float) %}
-- One row per node of the baskets. A number is written as the rules write it.
with mined as (
    select item::varchar as spelling
    from (
        select unnest(antecedent) as item from {{ rules }}
        union
        select unnest(consequent) from {{ rules }}
{% if items %}
        union
        select item from {{ items.name }}
{% endif %}
    )
)

select node, coalesce(first(spelling order by spelling = text desc, spelling asc), text) as text
from {{ nodes }}
left join mined on {{ by_value('spelling' | name) }} = {{ by_value('text' | name) }}
{% if is_float %}
    or try_cast(spelling as float) = try_cast(text as float)
{% endif %}
group by node, text
{% endmacro %}

{% macro lines(baskets, numbers, nodes) %}
-- One row per line and item or ancestor, with its segment's values, all as text.
select
    lines.basket,
    [{% for column, type in baskets.reading.carried_columns %}{{ match_text(('carried_%d' % loop.index) | name, type, numbers[loop.index0]) }}, {% endfor %}]::varchar[] as segment,
    nodes.text
from {{ baskets.carried or baskets.lines }} as lines
{% if nodes.parents %}
inner join {{ nodes.parents }} as parents using (rank)
inner join {{ nodes.relation }} as nodes using (node)
{% else %}
inner join {{ nodes.relation }} as nodes on nodes.node = lines.rank
{% endif %}
{% endmacro %}

{% macro known(lines) %}
-- One row per segment and item that some basket holds. The rarest has the first key.
select segment, text, row_number() over (order by count(*) asc) as key
from {{ lines }}
group by segment, text
{% endmacro %}

{% macro keyed_lines(lines, known) %}
select basket, key from {{ lines }} inner join {{ known }} using (segment, text)
{% endmacro %}

{% macro rules(rules, numbers) %}
-- One row per stored rule, with its segment's values as text.
select
    [{% for column in rules.segments %}{{ match_text(column | name, rules.types[column], numbers[loop.index0]) }}, {% endfor %}]::varchar[] as segment,
    antecedent, consequent, rule_id, antecedent_label, confidence, lift, count
from {{ rules.name }}
{% endmacro %}

{% macro antecedents(rules, known, item_type) %}
-- One row per antecedent whose every item is in some basket.
with sides as materialized (
    select (row_number() over ())::integer as id, *
    from (select distinct segment, antecedent from {{ rules }})
),

keyed as (
    select id, list_sort(list(key), 'asc') as keys
    from (select id, segment, unnest(antecedent) as item from sides) as members
    inner join {{ known }} as known
        on known.segment = members.segment and known.text = {{ item_text('item' | name, item_type) }}
    group by id
)

select * from sides inner join keyed using (id) where len(keys) = len(antecedent)
{% endmacro %}

{% macro unknown(known, items) %}
-- One row: how many of the baskets' items the rules' run did not find frequent, the commonest of
-- them, and the frequent items most like it.
with unknown as (
    select count(distinct text) as items, arg_max(text, key) as example
    from {{ known }}
    where text not in (select item::varchar from {{ items }})
)

select
    items,
    example,
    (select arg_max(item::varchar, jaro_winkler_similarity(lower(item::varchar), lower(example)), 5) from {{ items }})
from unknown
{% endmacro %}
