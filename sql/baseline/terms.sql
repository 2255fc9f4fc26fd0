{# Of n baskets, x hold one side and y the other. If the sides are independent, the number that
   hold both is hypergeometric, with this mean and this variance. #}

{% macro expected() -%}
(x::double * y / n)
{%- endmacro %}

{% macro variance() -%}
(x::double * (n - x) / n * (y::double * (n - y) / n) / greatest(n - 1, 1))
{%- endmacro %}
