{% from 'frequent/macros.sql' import per_segment %}

{# A level keeps an itemset's codes in ascending columns, which are far cheaper than a list. #}
{% macro codes(size) -%}
[{% for place in range(1, size + 1) %}code_{{ place }}{% if not loop.last %}, {% endif %}{% endfor %}]
{%- endmacro %}

{# The codes of `low`, with the last of `high` put in its place among them. #}
{% macro merged_codes(size) -%}
least(low.code_1, high.last_code) as code_1,
{% for place in range(2, size + 1) %}
    greatest(low.code_{{ place - 1 }}, least(low.code_{{ place }}, high.last_code)) as code_{{ place }},
{% endfor %}
    greatest(low.code_{{ size }}, high.last_code) as code_{{ size + 1 }}
{%- endmacro %}

{% macro histogram(level) %}
-- One row per segment and count, with its number of itemsets.
select segment, count, count(*) from {{ level }} group by segment, count
{% endmacro %}

{% macro together(levels, min_counts) %}
-- One row per frequent itemset.
{% for level in levels %}
select {{ codes(loop.index) }} as codes, count from {{ level }} where count >= {{ per_segment(min_counts) }}
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro closures(levels, size, shorter) %}
-- One row per itemset of this size that the search went on from, with the perfect extensions of it
-- and of its ancestors, which the search left out.
select
    level.id,
    list_concat(
        {%+ if shorter %}parent.ranks{% else %}[]{% endif %},
        [level.last_item],
        {%+ if size < levels | length %}children.perfect{% else %}[]{% endif +%}
    )::integer[] as ranks,
    level.count
from {{ levels[size - 1] }} as level
{% if shorter %}
inner join {{ shorter[0] }} as parent on parent.id = level.parent_id
{% endif %}
{% if size < levels | length %}
left join (
    select parent_id, list(last_item) as perfect from {{ levels[size] }} where count = parent_count group by parent_id
) as children on children.parent_id = level.id
{% endif %}
where level.count is distinct from level.parent_count
{% endmacro %}
