{# The distinct values of a text column, as `text`. #}
{% macro spellings(source, column) -%}
(select text from (select distinct trim({{ column }}::varchar) as text from {{ source }}) where text <> '')
{%- endmacro %}

{# Text as a time in UTC, by the first of these formats that fits. NULL if none does. #}
{% macro parsed_time(text, formats) -%}
coalesce(
{%- for format in formats %}
{% if '%z' in format or '%Z' in format %}timezone('UTC', try_strptime({{ text }}, {{ format }})){% else %}try_strptime({{ text }}, {{ format }}){% endif %}, {% endfor -%}
null::timestamp)
{%- endmacro %}
