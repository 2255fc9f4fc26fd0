{# A value as PostgreSQL spells it. Its text cannot hold NUL, which becomes the symbol for one. #}
{% macro spelled(value, type) -%}
{% if type == 'BLOB' %}
('\x' || hex({{ value }}))
{%- elif type == 'DOUBLE' or type.endswith(('INT', 'INTEGER')) %}
{{ value }}::varchar
{%- else %}
replace({{ value }}::varchar, chr(0), chr(9216))
{%- endif %}
{%- endmacro %}
{# Nested lists, for JSON: whole numbers stay numbers, and the rest is text. #}
{% macro nested(value, type, depth) -%}
{% if depth %}
{% set each = ('each_%d' % depth) | name %}
list_transform({{ value }}, lambda {{ each }}: {{ nested(each, type, depth - 1) }})
{%- elif type.endswith(('INT', 'INTEGER')) %}
{{ value }}
{%- else %}
{{ spelled(value, type) }}
{%- endif %}
{%- endmacro %}
-- Writes the rows as PostgreSQL's COPY reads them. One row: the number written.
copy (
    select
    {% for column, (type, depth) in columns.items() %}
        {% if depth == 0 %}
        {{ spelled(column | name, type) }},
        {% elif depth == 1 %}
        '{' || array_to_string(list_transform({{ column | name }}, lambda member: coalesce(
            '"' || replace(replace({{ spelled('member' | name, type) }}, '\', '\\'), '"', '\"') || '"',
            'NULL'
        )), ',') || '}',
        {% else %}
        to_json({{ nested(column | name, type, depth) }})::varchar,
        {% endif %}
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format csv, header false, force_quote *)
