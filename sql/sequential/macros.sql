{% from 'inputs/macros.sql' import item_text %}

{# prefix_1, prefix_2 and so on, each with a comma after it. #}
{% macro numbered_columns(prefix, count) -%}
{% for position in range(1, count + 1) %}{{ (prefix ~ '_' ~ position) | name }}, {% endfor %}
{%- endmacro %}

{# Whether the column `item` is one of those that an option names. #}
{% macro is_named(names, item_type) -%}
{% if names %}list_contains({{ names }}, {{ item_text('item' | name, item_type) }}){% else %}false{% endif %}
{%- endmacro %}
