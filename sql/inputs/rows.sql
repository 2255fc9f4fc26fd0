{# Queries and conditions on a source's rows. #}
{% from 'inputs/macros.sql' import plain_lower %}

{% macro select(source, values) %}
-- One row per row of the source.
select
{% for column, value in values.items() %}
    {{ value }} as {{ column }},
{% endfor %}
from {{ source }}
{% endmacro %}

{% macro without(rows, conditions) %}
-- One row per row that meets none of the conditions.
select * from {{ rows }} where {% for condition in conditions %}not ({{ condition }}) and {% endfor %}true
{% endmacro %}

{% macro counts(rows, conditions) %}
-- One row: for each condition, the rows that meet it.
select {% for condition in conditions %}count(*) filter (where {{ condition }}), {% endfor +%}
from {{ rows }}
{% endmacro %}

{% macro try_condition(rows, test) %}
describe select 1 from {{ rows }} where {{ test }} is not true
{% endmacro %}

{% macro partly_blank(source, columns) %}
-- One row: for each column, whether it is filled on some rows and blank on others.
select {% for column in columns %}count({{ column }}) between 1 and count(*) - 1, {% endfor +%}
from {{ source }}
{% endmacro %}

{% macro head(source, columns, most) %}
-- One row per row at the top of the source, in order, with every cell as text.
select {% for column in columns %}{{ column | name }}::varchar, {% endfor +%}
from (select *, row_number() over () as "sqlmine place" from {{ source }} limit {{ most }})
order by "sqlmine place" asc
{% endmacro %}

{% macro any_null(columns) -%}
({% for column in columns %}{{ column }} is null or {% endfor %}false)
{%- endmacro %}

{% macro all_null(columns) -%}
(coalesce({% for column in columns %}{{ column }}, {% endfor %}null) is null)
{%- endmacro %}

{% macro unless_missing(column, missing) -%}
if(list_contains({{ missing }}, trim({{ column }}::varchar)), null, {{ column }})
{%- endmacro %}

{# A key that is a number typed in full-width digits is that number. #}
{% macro plain_digits(key) -%}
if(strlen({{ key }}) > length({{ key }}) and regexp_full_match({{ key }}, '[0-9０-９]+'), {{ plain_lower(key) }}, {{ key }})
{%- endmacro %}
