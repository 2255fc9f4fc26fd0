{% from 'statistics/tails.sql' import let %}
{# Fisher's exact test, one-sided, on the rows of contingency.sql.

   The tail is summed away from the mean, where each term is the one before times a falling ratio.
   Under the mean, that is the other tail, and the p-value is what it leaves. #}

{% macro first_terms(cells, lower) %}
-- One row per rule. a, b, c and d are the table at which the sum starts.
{# The lower tail is the upper one of the table with its columns swapped. #}
{% set f11, f10, f01, f00 = (['f10', 'f11', 'f00', 'f01'] if lower else ['f11', 'f10', 'f01', 'f00']) | map('name') %}
with tails as (
    select
        *,
        {{ f11 }} = 0 or {{ f00 }} = 0 as is_least,
        {{ f11 }} * {{ f00 }} > {{ f10 }} * {{ f01 }} as is_above,
        if(is_above, {{ f11 }}, {{ f10 }} + 1)::double as a,
        if(is_above, {{ f10 }}, greatest({{ f11 }} - 1, 0))::double as b,
        if(is_above, {{ f01 }}, greatest({{ f00 }} - 1, 0))::double as c,
        if(is_above, {{ f00 }}, {{ f01 }} + 1)::double as d
    from {{ cells }}
)

select
    *,
    lgamma(x + 1) + lgamma(n - x + 1) + lgamma(y + 1) + lgamma(n - y + 1) - lgamma(n + 1)
    - lgamma(a + 1) - lgamma(b + 1) - lgamma(c + 1) - lgamma(d + 1) as log_first,
    b * c / ((a + 1) * (d + 1)) as first_ratio,
    -ln(greatest(first_ratio, 1e-9)) as decay,
    b * c / greatest(b + c, 1) as spread
from tails
{% endmacro %}

{# Term j is under first_ratio^j exp(-j² / (2 spread)) of the first: later ones are too small to matter. #}
{% macro terms() -%}
least(b, c, sqrt((decay * spread) ** 2 + 64 * spread) - decay * spread + 2, 10 * sqrt(least(a, d)) + 40)::bigint
{%- endmacro %}

{% macro log_tail() -%}
log_first + ln(list_reduce(
    list_transform(range({{ terms() }}, 0, -1), lambda j: (b - j + 1) * (c - j + 1) / ((a + j) * (d + j))),
    lambda later, ratio: 1 + ratio * later,
    1::double
))
{%- endmacro %}

{% macro log_p() -%}
case
    when is_least or (not is_above and log_first < -50) then 0
    else {% call let('log_tail', log_tail()) %}if(is_above, least(log_tail, 0), ln(1 - exp(log_tail))){% endcall +%}
end
{%- endmacro %}

{% macro p_values(cells, lower, only=true) %}
-- One row per rule, with the logarithm of its p-value wherever `only` is true.
select
    *,
    case
        when is_above and log_first < -800 then log_first  -- Too small for a double either way.
        when {{ only }} then {{ log_p() }}
    end as log_p
from ({{ first_terms(cells, lower) }})
{% endmacro %}

{% macro significant(cells, lower, corrections, log_level) %}
-- One row per significant rule. The margin lets a p-value that is exactly on the limit pass.
{% set log_limit %}({{ log_level }} - log_tests + 1e-9){% endset %}
select first_terms.*
from ({{ first_terms(cells, lower) }}) as first_terms
inner join {{ corrections }} using (segment, size)
where case  -- The tail lies between its first term and a geometric series: most need no sum.
    when is_above and log_first > {{ log_limit }} then false
    when is_above and log_first - ln(1 - first_ratio) <= {{ log_limit }} then true
    else {{ log_p() }} <= {{ log_limit }}
end
{% endmacro %}
