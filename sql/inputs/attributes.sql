{# Ordinary tables, whose items are column=value. #}
{% from 'inputs/macros.sql' import is_present %}
{% from 'profiling/macros.sql' import as_text, stacked %}

{% macro only_booleans(columns, source) %}
-- One row per column: whether every value is true or false; NULL if there are none.
select slot, bool_and(lower(value::varchar) in ('true', 'false'))
from (select {{ stacked(columns) }} from {{ source }})
group by slot
{% endmacro %}

{% macro with_values(attributes, source) %}
-- One row per row, with each attribute's value worked out once. `items` reads those.
select
    *,
{% for attribute, _ in attributes %}
    {{ attribute.value }} as {{ value_column(loop.index) }},
{% endfor %}
from {{ source }}
{% endmacro %}

{% macro value_column(place) %}{{ ('sqlmine value ' ~ place) | name }}{% endmacro %}

{# A row's items. `attributes` has each attribute, with its ranges if it is cut into any. #}
{% macro items(attributes, yes) -%}
list_filter(
    [
{% for attribute, ranges in attributes %}
    {% set value, scale = value_column(loop.index), attribute.scale %}
    {% if ranges %}
        case
            when {{ value }} is null then null
        {% for end, is_included, label in ranges[:-1] %}
            when {{ value }} <{% if is_included %}={% endif %} {{ end }}{% if scale == 'TIME' %}::time{% elif scale != 'number' %}::timestamp{% endif %} then {{ attribute.name + '=' + label }}
        {% endfor %}
            else {{ attribute.name + '=' + ranges[-1][2] }}
        end,
    {% elif attribute.kind == 'asymmetric_binary' %}
        if(
            {{ is_present(value, 'VARCHAR' if scale == 'text' else scale, yes) }},
            {{ attribute.name + '=' }} || {% if scale == 'number' %}'1'{% else %}{{ as_text(value, scale) }}{% endif %},
            null
        ),
    {% else %}
        {{ attribute.name + '=' }} || {{ as_text(value, scale) }},
    {% endif %}
{% endfor %}
    ]::varchar[],
    lambda cell: cell is not null
)
{%- endmacro %}
