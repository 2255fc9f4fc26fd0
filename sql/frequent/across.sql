{% from 'inputs/macros.sql' import key_columns %}
{# An item's class is its value in a column that describes the items, such as their category. #}

{% macro line_counts(lines, column) %}
select rank, {{ column }}::varchar as class, count(*) as lines
from {{ lines }}
where rank is not null and {{ column }} is not null
group by all
{% endmacro %}

{% macro commonest(counts) %}
-- One row per item, with the class that most of its lines give it.
select rank, class, lines, sum(lines) over (partition by rank) as all_lines
from (select rank, class, sum(lines) as lines from {{ counts }} group by all)
qualify row_number() over (partition by rank order by lines desc, class asc) = 1
{% endmacro %}

{% macro agreement(commonest) %}
-- One row: the share of lines that are in their item's class.
select sum(lines) / sum(all_lines) from {{ commonest }}
{% endmacro %}

{% macro in_taxonomy(links, level) %}
select rank, ancestor as class from {{ links }} where starts_with(ancestor, {{ level + '=' }})
{% endmacro %}

{% macro classes(items, parents) %}
-- One row per node that has a class. A category has those of all its products.
select {% if not parents %}rank as {% endif %}node, list(distinct number) as classes
from (select rank, dense_rank() over (order by class asc) as number from {{ items }})
{% if parents %}
inner join {{ parents }} using (rank)
{% endif %}
group by node
{% endmacro %}

{% macro explained(counts) %}
-- One row: how much of the error in guessing a line's class goes away once its item is known.
with counts as (select * from {{ counts }} qualify sum(lines) over (partition by rank) > 1)

select 1 - (
    select sum(errors) from (select sum(lines) - max(lines) as errors from counts group by rank)
) / nullif(sum(lines) - max(lines), 0)
from (select sum(lines) as lines from counts group by class)
{% endmacro %}

{% macro whole_baskets(keys, key_count) %}
select count(distinct row({{ key_columns(key_count) }})) from {{ keys }}
{% endmacro %}

{% macro whole_sizes(lines, width, keys, key_count, of_items) %}
-- One row per segment, with all the baskets that agree with it in the columns of the baskets.
{% set places = range(1, width + 1) %}
select distinct
    {% for place in places %}carried_{{ place }}, {% endfor %}

    count(distinct row({{ key_columns(key_count) }})) over (
        partition by {% for place in places if place not in of_items %}carried_{{ place }}, {% endfor %}1
    ) as basket_count
from (select distinct basket, {% for place in places %}carried_{{ place }}, {% endfor %} from {{ lines }})
inner join {{ keys }} using (basket)
{% endmacro %}
