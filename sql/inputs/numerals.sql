{# Numbers written as text. #}
{% from 'inputs/macros.sql' import spellings %}

{% macro survey(with_point, with_comma, columns, source) %}
-- One row per column that has values: one that is no number with a decimal point, one that is none
-- with a decimal comma, one that is neither, one with either mark, what they have in common, and
-- their currencies.
with judged as (
    select
        slot,
        text,
        replace(replace(replace(text, 'USD', '$'), 'EUR', '€'), 'GBP', '£') as signed,
        regexp_full_match(text, {{ with_point }}) as has_point,
        regexp_full_match(text, {{ with_comma }}) as has_comma
    from {{ spellings(source, columns) }}
)

select
    slot,
    min(text) filter (where not has_point),
    min(text) filter (where not has_comma),
    min(text) filter (where not has_point and not has_comma),
    min(text) filter (where contains(text, '.') or contains(text, ',')),
    bool_and(try_cast(text as double) is not null),
    bool_and(regexp_full_match(text, '-?\d{1,18}')),
    count(*) filter (where has_point or has_comma) > count(*) / 2,
    bool_or(regexp_full_match(text, '0\d+|\d{19,}')),
    list_sort(list_distinct(list(distinct nullif(regexp_extract(signed, '\p{Sc}|CHF'), ''))))
from judged
group by slot
{% endmacro %}

{# A column's text as a number. `grouping` is the mark between its thousands. #}
{% macro number(column, is_plain, type, grouping) -%}
{% set text = "nullif(trim(" | safe + column + "::varchar), '')" | safe %}
{% if is_plain %}
{{ text }}::{{ type | safe }}
{%- else %}
(
    regexp_replace(
        replace(regexp_replace({{ text }}, '[A-Z]{3}', ''), {{ grouping }}, '').replace(',', '.'),
        '^[^\d.]+|[^\d.eE+-]|[^\d]+$', '', 'g'
    )::double
    * if(regexp_matches({{ text }}, '^\D*[-−(]|-$'), -1, 1)
    / if(contains({{ text }}, '%'), 100, 1)
)
{%- endif %}
{%- endmacro %}
