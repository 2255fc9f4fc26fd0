{# Whether a cell is a spreadsheet's word for a row of totals. The first letter (g, s, t or z)
   rules out most cells cheaply. #}
{% macro is_total_word(cell) -%}
if(ascii({{ cell }}) | 32 in (103, 115, 116, 122), list_contains([
    'total', 'totals', 'grand total', 'grand count', 'subtotal', 'sub-total', 'sub total', 'sum',
    'totaal', 'totale', 'total general', 'total général', 'sous-total', 'summe', 'zwischensumme',
    'gesamt', 'gesamtsumme', 'gesamtergebnis'
], rtrim(lower({{ cell }}), ':')), false)
{%- endmacro %}

{# The same, or the heading of a subtotal, such as "101 Total". #}
{% macro says_total(cell) -%}
coalesce(
        {{ is_total_word(cell) }} or regexp_matches({{ cell }}, '(?i)\s((sub)?total|count|ergebnis):?$|^total\s'),
        false
    )
{%- endmacro %}

{# Whether text holds digits and no letter, but for a currency. #}
{% macro is_figure(text) -%}
regexp_full_match({{ text }}, '(USD|EUR|GBP|CHF)?\PL*\d\PL*(USD|EUR|GBP|CHF)?')
{%- endmacro %}

{# Text as an exact number, if its decimal mark is this one. NULL if it is no number. #}
{% macro figure(text, mark) -%}
case
        when regexp_full_match({{ text }}, '-?\d{1,12}') then {{ text }}::bigint::decimal(18, 5)
        when {{ is_figure(text) }} then
            try_cast(replace(regexp_replace({{ text }}, '[^\d' || {{ mark }} || ']', '', 'g'), ',', '.') as decimal(18, 5))
            * if(regexp_matches({{ text }}, '^\D*[-−(]|-$'), -1, 1)
    end::decimal(18, 5)
{%- endmacro %}

{# What keys of one kind have in common: S01 and S172 are both S9. #}
{% macro form_of(key) -%}
regexp_replace({{ key }}, '\d+', '9', 'g')
{%- endmacro %}
