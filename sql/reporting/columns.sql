{# One column of the rows that rows.placed numbers, in their order. #}

{% macro numbers(placed, column, type, is_rounded) %}
-- One row: the numbers as JSON, which has no NaN, and reads 1e999 as infinity.
select replace(replace(coalesce(to_json(list(
{% if is_rounded %}
    printf('%.6g', {{ column | name }})::double
{% else %}
    {{ column | name }}{% if type.startswith('DECIMAL') %}::double{% endif +%}
{% endif %}
    order by sqlmine_place asc
))::varchar, '[]'), 'Infinity', '1e999'), 'NaN', 'null')
from {{ placed }}
{% endmacro %}

{% macro coded(placed, value, shown) %}
-- One row: the distinct values in sorted order, as `shown`, and as JSON each row's place among them.
with coded as materialized (
    select sqlmine_place, value, dense_rank() over (order by value asc nulls last) - 1 as code
    from (select sqlmine_place, {{ value }} as value from {{ placed }})
)

select
    (select coalesce(list({{ shown }} order by code asc), []) from (select distinct on (code) code, value from coded)),
    coalesce(to_json(list(code order by sqlmine_place asc))::varchar, '[]')
from coded
{% endmacro %}

{% macro texts(placed, column, type) %}
{% set shown %}{% if type.endswith(']') %}value[:100]::varchar[]{% else %}value::varchar{% endif %}{% endset %}
{{ coded(placed, column | name, shown) }}
{% endmacro %}

{% macro sides(placed, label, elements, absent) %}
{# A side of a pattern: its label, its items as text in a list for each element, and its absent items. #}
{% set value %}row({{ label }}::varchar, {{ elements }}::varchar[][], {{ absent }}::varchar[]){% endset %}
{{ coded(placed, value, 'value' | name) }}
{% endmacro %}

{% macro elements(column, type) -%}
{% if type.endswith('[][]') %}{{ column | name }}{% elif type.endswith(']') %}[{{ column | name }}]{% else %}[[{{ column | name }}]]{% endif %}::varchar[][]
{%- endmacro %}

{% macro pieces(label) -%}
[string_split({{ label | name }}, ', ')]
{%- endmacro %}
