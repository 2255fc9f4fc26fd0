{# One row per line that counts. #}
{% macro kept(rows, any_skipped) -%}
select * from {{ rows }}{% if any_skipped %} where skip_reason = 0{% endif %}
{%- endmacro %}

{# One row per item of each row. A row that has no item, or does not count, gets a NULL one. #}
{% macro unnested(relation) -%}
select * replace (unnest(if(skip_reason = 0 and len(item) > 0, item, [null])) as item) from {{ relation }}
{%- endmacro %}

{# One row: an amount that cannot be added up, or NULL. #}
{% macro bad_amount(lines, column) -%}
select min({{ column }})::varchar from {{ lines }} where not abs({{ column }}::double) < 1e28
{%- endmacro %}

{# One row: for each column, whether its collation makes different texts equal. #}
{% macro compare_loosely(lines, columns) -%}
select
{% for column in columns %}
    (
        select count(*) < 4
        from (select {{ column }} from {{ lines }} where false union select unnest(['a', 'A', 'á', 'a' || chr(769)]))
    ),
{% endfor %}
{%- endmacro %}

{# One row per line that a stream keeps, with the columns that a source's lines have. #}
{% macro of_stream(lines) -%}
select basket as key_1, basket as source_row, * exclude (batch, basket, basket_key) from {{ lines }}
{%- endmacro %}
