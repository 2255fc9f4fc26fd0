{% from 'frequent/macros.sql' import per_segment %}
{% from 'inputs/macros.sql' import item_text %}
{# Finding the rules' items in the test sample: see validation/sample.py. #}

{% macro nodes(vocabulary, item_type) %}
-- One row per item or ancestor that is left in the baskets.
select distinct node, {{ item_text('item' | name, item_type) }} as text from {{ vocabulary }}
{% endmacro %}

{% macro codes(matched, vocabulary, lines) %}
-- One row per segment and item of the rules' run that the baskets have. A rank is of one segment,
-- so any of its baskets tells which of the rules' segments that is.
select known.segment, known.item, arg_min(code, rank) as code, min(rank) as rank
from (select rank, min(basket) as basket from {{ lines }} group by rank)
inner join {{ matched.carts }} as carts using (basket)
inner join (select rank, code, node from {{ vocabulary }}) using (rank)
inner join {{ matched.nodes.relation }} as nodes using (node)
inner join {{ matched.known }} as known on known.segment = carts.segment and known.text = nodes.text
group by known.segment, known.item
{% endmacro %}

{% macro too_common(lines, vocabulary, codes, ceilings) %}
-- One row per item that `max_item_support` removes. One that the rules' run kept always stays.
select rank
from {{ lines }}
inner join {{ vocabulary }} using (rank)
where line_count > {{ per_segment(ceilings) }} and rank not in (select rank from {{ codes }})
group by rank, segment
having count(distinct basket) > {{ per_segment(ceilings) }}
{% endmacro %}

{% macro without(lines, items) %}
select * from {{ lines }} anti join {{ items }} using (rank)
{% endmacro %}
