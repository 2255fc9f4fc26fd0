{% from 'inputs/macros.sql' import item_text %}

{# prefix_1, prefix_2 and so on, each with a comma after it. #}
{% macro numbered_columns(prefix, count) -%}
{% for position in range(1, count + 1) %}{{ (prefix ~ '_' ~ position) | name }}, {% endfor %}
{%- endmacro %}

{# Whether the column `item` is one of those that an option names. #}
{% macro is_named(names, item_type) -%}
{% if names %}list_contains({{ names }}, {{ item_text('item' | name, item_type) }}){% else %}false{% endif %}
{%- endmacro %}

{# One row per pattern and item that can be dropped from it: its columns, and `shorter`, the steps
   that are left. An odd step opens an element. A contiguous subsequence drops an item from the
   first or the last element, or from an element with two or more. #}
{% macro subsequences(patterns, contiguous) -%}
(
    select
        *,
        steps[:place - 1] || list_transform(
            steps[place + 1:], lambda step, i: case when i = 1 then step | (steps[place] & 1) else step end
        ) as shorter
    from (select *, generate_subscripts(steps, 1) as place from {{ patterns }} where size > 1)
{% if contiguous %}
    where place = 1 or place = size or steps[place] & steps[place + 1] & 1 = 0
{% endif %}
)
{%- endmacro %}

{# One of the dictionary's lists, at each code of an element. #}
{% macro look_up(element, list) -%}
list_transform({{ element }}, lambda code: {{ list | name }}[code])
{%- endmacro %}

{% macro elements(codes) -%}
list_transform({{ codes }}, lambda element: {{ look_up('element' | name, 'item_of') }})
{%- endmacro %}

{% macro label(codes) -%}
list_aggregate(list_transform(
    {{ codes }},
    lambda element: '{' || list_aggregate({{ look_up('element' | name, 'label_of') }}, 'string_agg', ', ') || '}'
), 'string_agg', ' -> ')
{%- endmacro %}

{# docs/sequences.md gives the recipe. #}
{% macro sequence_id(codes, segment_types) -%}
{% from 'frequent/macros.sql' import as_uuid %}
{% set fingerprint %}list_aggregate({{ look_up('element' | name, 'fingerprint_of') }}, 'bit_xor'){% endset %}
md5(
{% for type in segment_types %}
    coalesce(md5({{ item_text(('segment_' ~ loop.index) | name, type) }}), '') || ':' ||
{% endfor %}
    list_aggregate(
        list_transform({{ codes }}, lambda element: {{ as_uuid(fingerprint) }}::varchar), 'string_agg', '>'
    )
)::uuid
{%- endmacro %}
