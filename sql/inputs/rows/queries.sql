{# One row per row of the source, with only these columns, and with its place if that is named. #}
{% macro columns_of(source, columns, row_number=none) -%}
select
{% for column in columns %}
    {{ column }},
{% endfor %}
{% if row_number %}
    row_number() over () as {{ row_number }},
{% endif %}
from {{ source }}
{%- endmacro %}

{# One row per row that does not meet the condition. #}
{% macro without(rows, condition) -%}
select * from {{ rows }} where not {{ condition }}
{%- endmacro %}

{# One row: the rows, and those of them that meet the condition. #}
{% macro counts(rows, condition) -%}
select count(*), count(*) filter (where {{ condition }}) from {{ rows }}
{%- endmacro %}

{# One row: for each column, whether it is filled on some rows and blank on others. #}
{% macro partly_blank(source, columns) -%}
select {% for column in columns %}count({{ column }}) between 1 and count(*) - 1, {% endfor %}

from {{ source }}
{%- endmacro %}

{# One row per row at the top of the source, in order, with every cell as text. #}
{% macro head(source, columns, most) -%}
select {% for column in columns %}{{ column | name }}::varchar, {% endfor %}

from (select *, row_number() over () as "sqlmine place" from {{ source }} limit {{ most }})
order by "sqlmine place" asc
{%- endmacro %}

{# One row per row below a scratch table's first rows, with its cells as a list of text. #}
{% macro tail(rows, columns, above, most, is_ragged) -%}
select {% if is_ragged %}items{% else %}[{% for column in columns %}{{ column }}::varchar, {% endfor %}]{% endif %}

from {{ rows }}
limit {{ most }} offset {{ above }}
{%- endmacro %}

{% macro any_null(columns) -%}
({% for column in columns %}{{ column }} is null or {% endfor %}false)
{%- endmacro %}

{% macro all_null(columns) -%}
(coalesce({% for column in columns %}{{ column }}, {% endfor %}null) is null)
{%- endmacro %}
