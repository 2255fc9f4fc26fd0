{# Whether a cell is the heading of a spreadsheet's row of totals. #}
{% macro says_total(cell) -%}
(strlen({{ cell }}) <= 14 and rtrim(lower({{ cell }}), ':') in (
    'total', 'totals', 'grand total', 'subtotal', 'sub-total', 'sub total', 'sum', 'totaal',
    'totale', 'sous-total', 'summe', 'zwischensumme', 'gesamt', 'gesamtsumme'
))
{%- endmacro %}

{# Whether text holds figures and no letter. #}
{% macro is_figures(text) -%}
regexp_full_match({{ text }}, '\PL*\d\PL*')
{%- endmacro %}
