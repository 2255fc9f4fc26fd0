{# Reading `target`. #}
{% from 'inputs/macros.sql' import by_value as plain_number %}

{% macro number(value) -%}
nullif(({{ value }})::double, 'nan')
{%- endmacro %}

{% macro flag(column, yes, no) -%}
case
    when list_contains({{ yes }}, lower(trim({{ column }}::varchar))) then true
    when list_contains({{ no }}, lower(trim({{ column }}::varchar))) then false
end
{%- endmacro %}

{% macro only_flags(rows, column, yes, no) %}
-- One row: whether every value says yes or no.
select count({{ flag(column, yes, no) }}) = count(*)
from (select distinct {{ column }} from {{ rows }} where {{ column }} is not null)
{% endmacro %}

{# Whether the column reads as one of the texts or, if `by_value`, as the same number or boolean. #}
{% macro equals(column, type, texts, by_value) -%}
{% set text %}{% if type in ('FLOAT', 'DOUBLE') %}nullif({{ column }}, 'nan'){% else %}{{ column }}{% endif %}::varchar{% endset %}
{% set last = texts[-1] %}
(
    list_contains({{ texts }}, {{ text }})
{% if type == 'BOOLEAN' %}
    or coalesce({{ column }} = try_cast({{ last }} as boolean), false)
{% elif by_value and last.lower() in ('true', 'false') %}
    or lower({{ text }}) = {{ last.lower() }}
{% elif by_value and last.lstrip('-').replace('.', '', 1).isdigit() %}
    or {{ plain_number(text) }} = {{ plain_number(last) }}
{% endif %}
)
{%- endmacro %}

{% macro is_ever(rows, condition) %}
select bool_or({{ condition }}) from {{ rows }}
{% endmacro %}

{% macro commonest(rows, column, most) %}
select {{ column }}::varchar as value
from {{ rows }}
where {{ column }} is not null
group by all
order by count(*) desc, {{ column }}::varchar asc
limit {{ most }}
{% endmacro %}

{# Whether this row's basket has no target, but for any on rows that are skipped. #}
{% macro is_lacking(target, keys, skips) -%}
count(case {% for skip in skips %}when {{ skip }} then null {% endfor %}when true then {{ target }} end)
    over (partition by {% for key in keys %}{{ key }}{% if not loop.last %}, {% endif %}{% endfor %}) = 0
{%- endmacro %}
