{% from 'inputs/macros.sql' import by_value, folded, item_text, match_text %}
{% from 'offers/macros.sql' import may_fill %}
{# Matching the items and segments of stored rules to those of other baskets, as text. #}

{% macro segment_values(table, numbers) -%}
[{% for column in table.segments %}{{ match_text(column | name, table.types[column], numbers[loop.index0]) }}, {% endfor %}]::varchar[]
{%- endmacro %}

{% macro known(stored, numbers, fillers) %}
{% set values = segment_values(stored.table, numbers) %}
{% set text = item_text('item' | name, stored.item_type) %}
-- One row per segment and item of the rules' run. A segment's keys are adjacent, and start with its
-- best sellers. An offer with a lower key wins a tie.
with items as (
{% if stored.items %}
    select {{ values }} as segment_values, item, label, support, {{ may_fill(fillers, stored.relation) }} as may_fill
    from {{ stored.items.name }}
{% else %}
    select distinct *, {{ text }} as label, 0::double as support, false as may_fill
    from (select {{ values }} as segment_values, unnest(antecedent || consequent) as item from {{ stored.relation }})
{% endif %}
)

select
    (row_number() over (order by segment_values asc, may_fill desc, support desc, item asc) - 1)::integer as key,
    (dense_rank() over (order by segment_values asc) - 1)::integer as segment,
    {{ text }} as text,
    *
from items
{% endmacro %}

{% macro segments(known) %}
select distinct segment, segment_values from {{ known }}
{% endmacro %}

{% macro rules(stored, numbers, known) %}
-- One row per stored rule, with a number.
select
    (row_number() over () - 1)::integer as rule,
    {%+ if numbers %}segment{% else %}0 as segment{% endif %},
    antecedent, consequent, rule_id, antecedent_label, confidence, lift, count, rule_weight
from (
    select
        {{ segment_values(stored.table, numbers) }} as segment_values,
        antecedent, consequent, rule_id, antecedent_label, confidence, lift, count, rule_weight
    from {{ stored.relation }}
)
{% if numbers %}
inner join ({{ segments(known) }}) using (segment_values)
{% endif %}
{% endmacro %}

{% macro respelled(known, nodes, as_number, is_float) %}
{% set plain = by_value if as_number else folded %}
-- One row per node of the baskets, as the rules write the same number, or the same word in any case.
select node, coalesce(first(spelling order by spelling = text desc, spelling asc), text) as text
from {{ nodes }}
left join (select distinct text as spelling from {{ known }})
    on {{ plain('spelling' | name) }} = {{ plain('text' | name) }}
{% if is_float %}
    or try_cast(spelling as float) = try_cast(text as float)
{% endif %}
group by node, text
{% endmacro %}

{# A value as text in which equal times read alike, if `clock` is their type: 12:00 and 12:00:00. #}
{% macro by_time(value, clock) -%}
coalesce({{ item_text(('try_cast(%s as %s)' % (value, clock)) | safe, clock) }}, {{ value }}::varchar)
{%- endmacro %}

{% macro carts(baskets, numbers, clocks, known) %}
-- One row per basket whose segment the rules' run had. `clocks` has a pair for each segment column:
-- the types in which to read the rules' text and the baskets' value, if either side has times.
{% if numbers %}
select basket, min(segment) as segment
from {{ baskets.carried }}
inner join ({{ segments(known) }}) on
{% for is_number in numbers %}
    {% set mined, given = ('segment_values[%d]' % loop.index) | safe, ('carried_%d' % loop.index) | safe %}
    {% set clock = clocks[loop.index0] %}
    {% if clock %}
    {{ by_time(mined, clock[0]) }} is not distinct from {{ by_time(given, clock[1]) }}
    {% else %}
    {{ mined }} is not distinct from {{ match_text(given, baskets.reading.carried_columns[loop.index0][1], is_number) }}
    {% endif %}
    {% if not loop.last %}and{% endif +%}
{% endfor %}
group by basket
{% else %}
select basket, 0 as segment from {{ baskets.reading.keys }}
{% endif %}
{% endmacro %}

{% macro unknown_segments(baskets, carts, count) %}
-- One row: the number of baskets whose segment the rules' run lacked, and the first such segment.
select
    count(distinct basket),
    min(concat_ws(', '{% for n in range(1, count + 1) %}, coalesce(carried_{{ n }}::varchar, 'NULL'){% endfor %}))
from {{ baskets.carried }}
anti join {{ carts }} using (basket)
{% endmacro %}

{% macro lines(lines, nodes, carts, known) %}
-- One row per line and item or ancestor that the rules' run had.
with keys as materialized (
    select node, segment, key from {{ nodes.relation }} inner join {{ known }} using (text)
)

select lines.basket, keys.key
from {{ lines }} as lines
{% if nodes.parents %}
inner join {{ nodes.parents }} as parents using (rank)
inner join keys using (node)
{% else %}
inner join keys on keys.node = lines.rank
{% endif %}
{% if carts %}
semi join {{ carts }} as carts on carts.basket = lines.basket and carts.segment = keys.segment
{% endif %}
{% endmacro %}

{% macro unknown(nodes, known) %}
-- One row: how many of the baskets' items the rules' run lacks, the commonest of them, and the
-- known items most like it.
with unknown as (
    select count(*) as items, arg_min(text, node) as example
    from {{ nodes }}
    where text not in (select text from {{ known }})
)

select
    items,
    example,
    (select arg_max(text, jaro_winkler_similarity(lower(text), lower(example)), 5) from {{ known }})
from unknown
{% endmacro %}
