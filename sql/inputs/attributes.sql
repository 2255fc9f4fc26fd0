{# Ordinary tables, whose items are column=value. #}
{% from 'inputs/macros.sql' import is_present %}
{% from 'profiling/macros.sql' import as_text %}

{% macro only_booleans(column, source) %}
-- One row: whether every value is true or false; NULL if there are none.
select bool_and(lower({{ column }}::varchar) in ('true', 'false')) from {{ source }}
{% endmacro %}

{# A row's items. `attributes` has each attribute, with its ranges if it is cut into any. #}
{% macro items(attributes, yes) -%}
list_filter(
    [
{% for attribute, ranges in attributes %}
    {% set value, scale = attribute.value, attribute.scale %}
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
