{# Lists as programs print them: JSON, PostgreSQL's {a,"b c"}, Python's ['a'], ('a',) and {'a'},
   numpy's ['a' 'b'] and R's c("a", "b"). #}
{% from 'inputs/macros.sql' import clean_list %}
{% set quoted = "'(?:[^'\\\\]|\\\\.)*'" + '|"(?:[^"\\\\]|\\\\.)*"' %}
{% set literal = quoted + '|[-+]?\\.?\\d[\\d.]*(?:[eE][-+]?\\d+)?L?|None|nan|NA|NULL' %}

{% macro is_printed(text) -%}
regexp_full_match({{ text }}, {{
    '(?s)\\[.*\\]|\\{(?:' + quoted + '|[^{}])*\\}|(?:c|list)?\\((?:' + quoted + '|np\\.\\w+\\(.*\\)|[^()])*\\)'
    + '|(?:array|frozenset)\\([\\[{].*\\)|(?:frozen)?set\\(\\)|(?:character|integer|numeric)\\(0\\)'
}})
{%- endmacro %}

{# Whether numpy has left entries out of a printed list. #}
{% macro is_cut_short(text) -%}
regexp_full_match({{ text }}, {{ '(?s)(?:array\\()?\\[(?:(?:' + literal + '),?\\s+)+\\.\\.\\.,?\\s.*' }})
{%- endmacro %}

{# What is between a printed list's brackets, without numpy's names for its types. #}
{% macro inside(text) -%}
regexp_replace(
    regexp_replace(
        {{ text }},
        '(?s)^(?:(?:array|frozenset)\([\[{](.*)[\]}][^\]}]*\)|(?:character|integer|numeric)\(0\)|\w*[\[({](.*)[\])}])$',
        '\1\2'
    ),
    {{ 'np\\.\\w+\\((' + literal + ')\\)' }}, '\1', 'g'
)
{%- endmacro %}

{# A string without its quotes and escapes. #}
{% macro unquoted(token) -%}
if(
    contains({{ token }}, '\'),
    array_to_string(list_transform(
        regexp_extract_all({{ token }}[2:-2], '(?s)\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.)|[^\\]+'),
        lambda part: case
            when part[1] <> '\' then part
            when length(part) > 2 then chr(('0x' || part[3:])::integer)
            else translate(part[2], 'ntr', chr(10) || chr(9) || chr(13))
        end
    ), ''),
    {{ token }}[2:-2]
)
{%- endmacro %}

{# A cell's entries, as they are written. Only numpy parts them with spaces. #}
{% macro tokens(text, body) -%}
if(
    {{ text }}[1] = '[' and regexp_full_match({{ body }}, {{ '\\s*(?:(?:' + literal + ')(?:\\s+|$))*' }}),
    regexp_extract_all({{ body }}, {{ quoted + '|\\S+' }}),
    list_transform(
        regexp_extract_all({{ body }}, {{ '\\s*(?:' + quoted + ')\\s*(?:,|$)|[^,]+' }}),
        lambda token: regexp_replace(token, '^\s+|\s*,?$', '', 'g')
    )
)
{%- endmacro %}

{# The items of a cell. One that is no printed list is one item or, from R, a range such as 2:4.
   A bare None, nan or NA is missing only where the program quotes its words. #}
{% macro items(cell, is_from_r) -%}
{% set text %}trim({{ cell }}::varchar){% endset %}
{% set entries %}
coalesce(
    if({{ text }}[1] = '[', try_cast(try_cast({{ text }} as json) as varchar[]), null),
    case
        when {{ is_printed(text) }} then list_transform([{{ inside(text) }}], lambda body: list_transform(
            {{ tokens(text, 'body' | name) }},
            lambda entry: case
                when regexp_full_match(entry, {{ '(?s)' + quoted }}) then {{ unquoted('entry' | name) }}
                when entry = 'NULL' or (entry = 'NA' and starts_with({{ text }}, 'c(')) then null
                when entry in ('None', 'nan')
                    and ({{ text }}[1] <> '{' or regexp_matches(body, '(^|, )'''))
                    and regexp_full_match(body, {{ '(?:' + literal + '|[\\s,])*' }}) then null
                else {% if is_from_r %}regexp_replace(entry, '^(\d+)L$', '\1'){% else %}entry{% endif %}

            end
        ))[1]
{% if is_from_r %}
        when regexp_full_match({{ text }}, '\d{1,6}:\d{1,6}') then generate_series(
            split_part({{ text }}, ':', 1)::integer,
            split_part({{ text }}, ':', 2)::integer,
            if(split_part({{ text }}, ':', 1)::integer > split_part({{ text }}, ':', 2)::integer, -1, 1)
        )::varchar[]
{% endif %}
        else [{{ text }}]
    end
)
{% endset %}
{{ clean_list(entries) }}
{%- endmacro %}

{# One row: whether the first filled cells are all printed lists. #}
{% macro opens_with_lists(source, cell) -%}
select bool_and({{ is_printed('text' | name) }})
from (select text from (select trim({{ cell }}::varchar) as text from {{ source }}) where text <> '' limit 20)
{%- endmacro %}
