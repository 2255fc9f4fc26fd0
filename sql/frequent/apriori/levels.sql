{% from 'frequent/macros.sql' import per_segment %}

{# A level keeps an itemset's ranks in columns, which are far cheaper than a list. #}
{% macro ranks(size) -%}
[{% for place in range(1, size) %}item_{{ place }}, {% endfor %}last_item]
{%- endmacro %}

{% macro histogram(level) %}
-- One row per segment and count, with its number of itemsets.
select segment, count, count(*) from {{ level }} group by segment, count
{% endmacro %}

{% macro sizes(levels, min_counts) %}
-- One row per size, with its number of frequent itemsets.
{% for level in levels %}
select {{ loop.index }}, count(*) from {{ level }} where count >= {{ per_segment(min_counts) }} having count(*) > 0
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro together(levels, goal) %}
-- One row per frequent itemset.
{% for level in levels %}
select {{ ranks(loop.index) }} as ranks, count from {{ level }} where count >= {{ per_segment(goal.min_counts) }}
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro closures(levels, size, shorter) %}
-- One row per itemset of this size that the search went on from, with the perfect extensions of it
-- and of its ancestors, which the search left out.
select
    level.id,
    list_concat(
        {%+ if shorter %}parent.perfect{% else %}[]{% endif %},
        {%+ if size < levels | length %}children.perfect{% else %}[]{% endif +%}
    )::integer[] as perfect_items,
    {{ ranks(size) }} || perfect_items as ranks,
    level.count
from {{ levels[size - 1] }} as level
{% if shorter %}
inner join (select id, perfect_items as perfect from {{ shorter[0] }}) as parent on parent.id = level.parent_id
{% endif %}
{% if size < levels | length %}
left join (
    select parent_id, list(last_item) as perfect from {{ levels[size] }} where count = parent_count group by parent_id
) as children on children.parent_id = level.id
{% endif %}
where level.count is distinct from level.parent_count
{% endmacro %}
