{# Whether a cell is the heading of a spreadsheet's row of totals. The first letter (g, s, t or z)
   rules out most cells cheaply. #}
{% macro says_total(cell) -%}
(ascii({{ cell }}) | 32 in (103, 115, 116, 122) and rtrim(lower({{ cell }}), ':') in (
    'total', 'totals', 'grand total', 'subtotal', 'sub-total', 'sub total', 'sum', 'totaal',
    'totale', 'sous-total', 'summe', 'zwischensumme', 'gesamt', 'gesamtsumme'
))
{%- endmacro %}

{# Whether text holds figures and no letter. #}
{% macro is_figures(text) -%}
regexp_full_match({{ text }}, '\PL*\d\PL*')
{%- endmacro %}
