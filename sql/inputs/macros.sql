{# An item as text, the same in every time zone. #}
{% macro item_text(item, item_type) -%}
{% if item_type == 'TIMESTAMP WITH TIME ZONE' %}timezone('UTC', {{ item }}){% else %}{{ item }}{% endif %}::varchar
{%- endmacro %}

{# The columns of a basket's key. #}
{% macro key_columns(key_count) -%}
{% for position in range(1, key_count + 1) %}key_{{ position }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}
