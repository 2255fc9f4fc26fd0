{% from 'inputs/macros.sql' import item_text, match_text %}

{% macro own_nodes(item_type, labels, items) %}
-- One row per item of the data.
select
    rank as node,
    item,
    {{ item_text('item' | name, item_type) }} as text,
    {% if labels %}label{% else %}text as label{% endif %}

from {{ items }}
{% if labels %}
inner join (select rank, label from {{ labels }}) using (rank)
{% endif %}
{% endmacro %}

{% macro links(item, item_type, as_number, levels, source, own) %}
-- One row per item of the data and ancestor of it. A file's cells lose their outer spaces and a
-- table's do not, so an item that has no row of its own takes one that differs only in those.
select distinct own.node as rank, ancestor
from (
    select
        {{ match_text(item, item_type, as_number) }} as child,
        unnest([
{% for level in levels %}
            {{ level }} || '=' || {{ level | name }}::varchar,
{% endfor %}
        ]) as ancestor
    from {{ source }}
)
inner join {{ own }} as own on trim(child) = trim({{ match_text('text' | name, 'VARCHAR', as_number) }})
where ancestor is not null
qualify child = text or not bool_or(child = text) over (partition by own.node)
{% endmacro %}

{% macro nodes(own, after, links) %}
-- One row per item and per ancestor, all as text.
select node, text as item, text, label from {{ own }}
union all
select ({{ after }} + row_number() over (order by ancestor asc))::integer, ancestor, ancestor, ancestor
from (select ancestor from {{ links }} except select text from {{ own }})
{% endmacro %}

{% macro parents(own, links, nodes) %}
-- One row per item and node that a line of it counts for.
select node as rank, node from {{ own }}
union
select rank, node from {{ links }} inner join {{ nodes }} on text = ancestor
{% endmacro %}

{% macro orphans(own, links) %}
-- One row: the number of items with no ancestor, and the commonest of them.
select count(*), arg_min(text, node) from {{ own }} where node not in (select rank from {{ links }})
{% endmacro %}

{% macro overlaps(parents) %}
-- One row per two nodes that share a product, so that one line can meet both.
select distinct low.node, high.node as other
from {{ parents }} as low
inner join {{ parents }} as high on low.rank = high.rank and low.node < high.node
{% endmacro %}
