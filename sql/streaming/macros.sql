{% from 'inputs/macros.sql' import item_text %}
{# A hash of these columns, given with their types, that differs whenever a value does. DuckDB's own
   hash follows a collation, folds 128 bits in half, and depends on a negative number's width. #}
{% macro digest(types) -%}
hash(hash(
{%- for column, type in types.items() %}
{% if type in ('TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT') %}{{ column | name }}::bigint
{%- elif type in ('DOUBLE', 'DATE') or type.startswith('TIMESTAMP') and not type.endswith(']') %}{{ column | name }}
{%- else %}encode({{ column | name }}::varchar)
{%- endif %}{% if not loop.last %}, {% endif %}
{% endfor -%}
))
{%- endmacro %}

{# A basket's key as text, which outlasts a change of type: 7.0 is 7. NULL if it has no columns. #}
{% macro key_text(types) -%}
{% if types | length > 1 %}[{% endif %}
{% for column, type in types.items() %}
{% if type.startswith(('FLOAT', 'DOUBLE', 'DECIMAL')) %}regexp_replace({{ column | name }}::varchar, '\.0*$', '')
{%- else %}{{ item_text(column | name, type) }}
{%- endif %}{% if not loop.last %}, {% endif %}
{% else %}null{% endfor %}
{% if types | length > 1 %}]{% endif %}::varchar
{%- endmacro %}

{# Whether a row's batch has one of these names. #}
{% macro is_among(names) -%}
list_contains({{ names }}::varchar[], batch::varchar)
{%- endmacro %}
