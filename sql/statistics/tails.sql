{# Tails of distributions, which DuckDB lacks. Each argument is SQL for a double, and is repeated
   in the result, so give a column's name where the expression is long. #}

{# The body, in which `name` stands for `value`. DuckDB takes longer to plan an expression than to
   work it out for a thousand rows, so a long one is written only once. #}
{% macro let(name, value) -%}
list_transform([{{ value | safe }}], lambda {{ name | safe }}: {{ caller() }})[1]
{%- endmacro %}

{# ln P(Z >= z) for a standard normal Z, to seven digits however far out z is. The polynomial is
   the standard Chebyshev fit to erfc. #}
{% macro log_normal_tail(z) -%}
{% set outer %}{% call let('t', '1 / (1 + abs(%s) / sqrt(8))' % z) -%}
ln(t / 2) - ({{ z | safe }}) ** 2 / 2 + (
{%- for coefficient in [
    -1.26551223, 1.00002368, 0.37409196, 0.09678418, -0.18628806,
    0.27886807, -1.13520398, 1.48851587, -0.82215223,
] %}{{ coefficient }} + t * ({% endfor %}0.17087277{{ (')' * 9) | safe }})
{%- endcall %}{% endset %}
{% call let('log_outer', outer) %}if({{ z | safe }} >= 0, log_outer, ln(1 - exp(log_outer))){% endcall %}
{%- endmacro %}

{# The z score of a Poisson count with a positive mean: the signed root of its deviance. Unlike
   (count - mean) / sqrt(mean), its normal tail is still about right for small counts. #}
{% macro poisson_z(count, mean) -%}
{% set count, mean = ('greatest(%s, 1e-300)' % count) | safe, ('(%s)' % mean) | safe %}
(sign({{ count }} - {{ mean }}) * sqrt(greatest(2 * ({{ count }} * ln({{ count }} / {{ mean }}) - {{ count }} + {{ mean }}), 0)))
{%- endmacro %}
