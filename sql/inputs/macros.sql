{% from 'profiling/macros.sql' import stacked %}
{# An item as text, the same in every time zone. #}
{% macro item_text(item, item_type) -%}
{% if item_type == 'TIMESTAMP WITH TIME ZONE' %}timezone('UTC', {{ item }}){% elif item_type == 'TIMESTAMPTZ_NS' %}make_timestamp_ns(epoch_ns({{ item }})){% else %}{{ item }}{% endif %}::varchar
{%- endmacro %}

{# Text in which equal numbers read alike: 10, 10.00 and 1e+01. Other text stays as it is. #}
{% macro by_value(text) -%}
{% set plain %}try_cast({{ text }} as decimal(38, 18))::varchar{% endset %}
regexp_replace(
    if({{ text }} ilike '%e%' and {{ plain }}::double = try_cast({{ text }} as double), {{ plain }}, {{ text }}),
    '^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$', '\1\2'
)
{%- endmacro %}

{# An item as text to match on, by value if `as_number`. #}
{% macro match_text(item, item_type, as_number) -%}
{% if as_number %}{{ by_value(item_text(item, item_type)) }}{% else %}{{ item_text(item, item_type) }}{% endif %}
{%- endmacro %}

{# The columns of a basket's key. #}
{% macro key_columns(key_count) -%}
{% for position in range(1, key_count + 1) %}key_{{ position }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# Whether a row of `lines` has the key of a row of `keys`. NULL is a segment like any other. #}
{% macro same_key(key_count) -%}
lines.key_1 = keys.key_1{% for place in range(2, key_count + 1) %} and lines.key_{{ place }} is not distinct from keys.key_{{ place }}{% endfor %}
{%- endmacro %}

{# A cell of a text file, without what cannot be seen. `trim` is slow, and most cells need none. #}
{% macro clean(text) -%}
if(
        {{ text }} < '!' or length({{ text }}) <> strlen({{ text }}) or suffix({{ text }}, ' '),
        nullif(nfc_normalize(trim({{ text }})), ''),
        {{ text }}
    )
{%- endmacro %}

{% macro clean_list(texts) -%}
list_filter(list_transform({{ texts }}, lambda cell: {{ clean('cell' | name) }}), lambda cell: cell is not null)
{%- endmacro %}

{# Text in lower case, with full-width letters and digits as plain ones. ASCII needs no more. #}
{% macro plain_lower(text) -%}
if(strlen({{ text }}) = length({{ text }}), lower({{ text }}), translate(
    lower(nfc_normalize({{ text }})),
    'ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９', 'abcdefghijklmnopqrstuvwxyz0123456789'
))
{%- endmacro %}

{# What items have in common that differ only in case, spacing, width or a closing full stop. #}
{% macro folded(item) -%}
trim(regexp_replace({{ plain_lower(item) }}, '[\s\p{Z}]+|\.[\s\p{Z}]*$', ' ', 'g'))
{%- endmacro %}

{# Text as a number, good for its sign alone. NULL if it is none. #}
{% macro quantity(text) -%}
try_cast(replace({{ text }}::varchar, ',', '.') as double)
{%- endmacro %}

{# Whether a flag is set, or a quantity is above zero. #}
{% macro is_present(value, type, yes) -%}
{% if type == 'BOOLEAN' %}
{{ value }}
{%- elif type == 'VARCHAR' or type.startswith('ENUM') %}
coalesce(nullif({{ quantity(value) }}, 'nan') > 0, list_contains({{ yes }}, lower(trim({{ value }}::varchar))))
{%- else %}
nullif({{ value }}::double, 'nan') > 0
{%- endif %}
{%- endmacro %}

{# Text as a time in UTC, by the first of these formats that fits. NULL if none does. #}
{% macro parsed_time(text, formats) -%}
coalesce(
{%- for format in formats %}
{% if '%z' in format or '%Z' in format %}timezone('UTC', try_strptime({{ text }}, {{ format }})){% else %}try_strptime({{ text }}, {{ format }}){% endif %}, {% endfor -%}
null::timestamp)
{%- endmacro %}

{# The distinct values of each of some text columns, as `slot` and `text`. #}
{% macro spellings(source, columns) -%}
(
    select slot, text
    from (select distinct slot, trim(value::varchar) as text from (select {{ stacked(columns) }} from {{ source }}))
    where text <> ''
)
{%- endmacro %}
