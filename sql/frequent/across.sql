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
