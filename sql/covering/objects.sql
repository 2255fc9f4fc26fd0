{# The events and the stored sequences, both in terms of the keys of the sequences' items. #}

{% macro keys(events, matched) %}
-- One row per code of the events whose item is in some pattern, with that item's key.
select items.code, known.key, items.line_count
from {{ events.items }} as items
inner join {{ events.names }} as names on names.item = items.item
inner join {{ matched.nodes.relation }} as nodes on nodes.node = names.node
inner join (
    select distinct objects.own_segment as own, carts.segment as stored
    from {{ events.carried }} as objects
    inner join {{ matched.carts }} as carts on carts.basket = objects.basket
) as segments on segments.own = items.segment
inner join {{ matched.known }} as known on known.segment = segments.stored and known.text = nodes.text
where items.code is not null
{% endmacro %}

{% macro rows(rows, keys) %}
-- One row per line of those items, in order.
select events.* replace (keys.key as code)
from {{ rows }} as events
inner join {{ keys }} as keys on keys.code = events.code
order by events.object asc, events.time asc, keys.key asc
{% endmacro %}

{% macro items(known, keys) %}
-- One row per item of the patterns, as `Events.items` has it.
select key as code, segment, false as is_included, coalesce(line_count, 0) as line_count
from {{ known }}
left join (select key, sum(line_count) as line_count from {{ keys }} group by key) using (key)
{% endmacro %}

{% macro steps(patterns, matched) %}
-- One row per step of each pattern's path, the commonest patterns first. sqlmine/sequential/levels.py
-- says what a step is.
with elements as (
    select rule, segment, rules.count, unnest(elements) as element, generate_subscripts(elements, 1) as place
    from {{ matched.rules }} as rules
    inner join (select rule_id, elements from {{ patterns }}) using (rule_id)
)

select rule, (2 * key + (key = min(key) over (partition by rule, place))::integer)::integer as step
from (select * exclude (element), unnest(element) as item from elements)
inner join {{ matched.known }} using (segment, item)
order by count desc, rule asc, place asc, key asc
{% endmacro %}
