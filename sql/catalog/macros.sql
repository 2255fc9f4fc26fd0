{# A column as a CSV cell. A list becomes JSON, and text that a spreadsheet would run as a formula
   gets a leading apostrophe. #}
{% macro csv_cell(column, type) -%}
{% if type.endswith(']') %}
to_json({{ column | name }})::varchar
{%- elif type == 'VARCHAR' or type.startswith('ENUM') %}
regexp_replace({{ column | name }}::varchar, '^(\s*[-=+@]|[\t\r])', '''\1')
{%- else %}
{{ column | name }}::varchar
{%- endif %}
{%- endmacro %}
