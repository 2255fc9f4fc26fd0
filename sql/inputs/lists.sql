{% from 'inputs/macros.sql' import clean_list %}
{% from 'inputs/printed.sql' import is_cut_short, is_printed %}

{# The items of one row, as a list without NULLs. #}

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

{% macro one_cell(cells, source) %}
-- One row: if every line of a ragged file is one cell, whether most of those hold commas; else NULL.
select if(max(len({{ cells }})) = 1, avg(contains({{ cells }}[1], ',')::integer) >= 0.5, null)
from {{ source }}
{% endmacro %}

{% macro survey(source, cell, separators, bracketed) %}
-- One row on a column of lists in text. Its columns are the fields of `_ListSurvey`.
with texts as (
    select
        *,
        if(text[-1] in (']', '}', ')'), {{ is_printed('text' | name) }}, false) as is_printed,
        regexp_replace(text, {{ bracketed }}, '', 'g') as outside_brackets
    from (select trim({{ cell }}::varchar) as text, {{ source.row_number }} as source_row from {{ source.relation }})
    where text <> ''
)

select
    count(*),
    count(*) filter (where is_printed),
    bool_or(is_printed and starts_with(text, 'c(')),
    bool_or(if(is_printed, regexp_matches(text, '^\[\s*\['), false)),
    bool_and(regexp_full_match(text, '[\d ]+')),
    min(source_row) filter (where is_printed and contains(text, ',')),
    min(source_row) filter (where if(is_printed and contains(text, '...'), {{ is_cut_short('text' | name) }}, false)),
    [
{% for separator in separators %}
        min(source_row) filter (where not is_printed and contains(outside_brackets, {{ separator }})),
{% endfor %}
    ]
from texts
{% endmacro %}
