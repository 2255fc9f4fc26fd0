{# The items of one row, as a list without NULLs. #}
{% from 'inputs/macros.sql' import clean_list %}

{% macro of_columns(columns, is_list, type) -%}
list_filter(
{% if is_list %}
    {{ columns[0] }}::{{ type | safe }}[],
{% else %}
    [{% for column in columns %}{{ column }}::{{ type | safe }}, {% endfor %}],
{% endif %}
    lambda cell: cell is not null{% if type in ('DOUBLE', 'FLOAT') %} and not isnan(cell){% endif %}

)
{%- endmacro %}

{# `item` is a pattern for one item of a text that has brackets. #}
{% macro split(text, separator, item) -%}
{% set cells %}
case
{% if item %}
    when regexp_matches({{ text }}::varchar, '[(\[{]') then regexp_extract_all({{ text }}::varchar, {{ item }})
{% endif %}
    when true then string_split({{ text }}::varchar, {{ separator }})
end
{% endset %}
{{ clean_list(cells) }}
{%- endmacro %}

{# A ragged file's line, as it was before its cells were parted. #}
{% macro joined(cells, separator) -%}
array_to_string({{ cells }}, {{ separator }})
{%- endmacro %}

{# Lists of lists, as JSON, Python and DuckDB print them. #}
{% macro nested(text) -%}
coalesce(try_cast(try_cast({{ text }} as json) as varchar[][]), nullif(trim({{ text }}::varchar), '')::varchar[][])
{%- endmacro %}
