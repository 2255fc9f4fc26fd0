{# `order` holds each column, and whether it descends. The table is called `stored`. #}
{% macro keys(order) -%}
{% for column, descends in order %}
stored.{{ column | name }} {% if descends %}desc{% else %}asc{% endif %} nulls last{% if not loop.last %}, {% endif %}
{% endfor %}
{%- endmacro %}

{% macro best(order, columns, numbers, segments, table, where, limit) %}
-- One row per row to show, best first. Segments take turns, so that each shows its own best.
select
{% for column, type in columns.items() %}
    {% if column in numbers %}
    {{ column | name }}{% if type.startswith('DECIMAL') %}::double{% endif %},
    {% elif type.endswith(']') %}
    array_to_string({{ column | name }}[:100]::varchar[], ', ') || if(len({{ column | name }}) > 100, ', …', ''),
    {% else %}
    {{ column | name }}{% if type != 'BOOLEAN' or column in segments %}::varchar{% endif %},
    {% endif %}
{% endfor %}
from {{ table }} as stored
{% if where %}
where {{ where[0] | name }} = {{ where[1] }}
{% endif %}
{% if order %}
order by
    {% if segments %}
    row_number() over (
        partition by {% for column in segments %}stored.{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}

        order by {{ keys(order) }}
    ),
    {% endif %}
    {{ keys(order) }}{% for column in segments %}, stored.{{ column | name }}{% endfor %}

{% endif %}
limit {{ limit }}
{% endmacro %}

{% macro count(table, where) %}
select count(*) from {{ table }}{% if where %} where {{ where[0] | name }} = {{ where[1] }}{% endif %}
{% endmacro %}

{% macro histograms(profile) %}
-- One row per attribute that has a histogram worth drawing.
select attribute, kind, histogram_labels, histogram_counts
from {{ profile }}
where len(histogram_counts) > 0 and not is_identifier
order by position
{% endmacro %}
