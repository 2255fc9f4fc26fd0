
{# Text that a spreadsheet would run as a formula gets a leading apostrophe. #}
{% macro no_formula(text) -%}
regexp_replace({{ text }}::varchar, '^(\s*[-=+@\x{FF0D}\x{FF1D}\x{FF0B}\x{FF20}]|[\t\r])', '''\1')
{%- endmacro %}

{# A column as a CSV cell. A list becomes JSON, and any type that can hold text is made safe. #}
{% macro csv_cell(column, type) -%}
{% if type.endswith(']') %}
to_json({{ column | name }})::varchar
{%- elif type.startswith(('VARCHAR', 'ENUM', 'BLOB', 'JSON', 'UNION', 'VARIANT')) %}
{{ no_formula(column | name) }}
{%- else %}
{{ column | name }}::varchar
{%- endif %}
{%- endmacro %}

{% macro header(columns) %}
-- One row: the columns' names as CSV cells. Users name some of them.
select
{% for column in columns %}
    {{ no_formula(column) }},
{% endfor %}
{% endmacro %}
