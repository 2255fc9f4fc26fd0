{% from 'statistics/tails.sql' import log_normal_tail %}
{# The rules, beside what chance would give them among comparable baskets. #}

{% macro tests(rules, both_ways) %}
-- One row per rule, as a test among all of its segment's baskets.
select *, -1 as given, consequent as outcome, false as is_reversed from {{ rules }}
{% if both_ways %}
union all
select * replace (consequent as antecedent, antecedent as consequent), -1, antecedent, true from {{ rules }}
{% endif %}
{% endmacro %}

{% macro rules(scored, both_ways) %}
-- One row per rule. `baseline_z` is its weakest z score. With one stratum, Fisher's test is the
-- exact form of Mantel and Haenszel's, and takes its place.
select
    * exclude (
        test, given, outcome, is_reversed, baseline_variance, customer_variance, excess, basket_z, customer_z
    ),
{% if both_ways %}
    min(if(is_one_stratum, null, basket_z)) over (
        partition by least(antecedent, consequent), greatest(antecedent, consequent)
    ) as baseline_z
{% else %}
    least(if(is_one_stratum, null, basket_z), customer_z) as baseline_z
{% endif %}
from {{ scored }}
{% if both_ways %}
qualify not is_reversed
{% endif %}
{% endmacro %}

{% macro with_p_value(cells) %}
select *, greatest(if(is_one_stratum, log_p, null), {{ log_normal_tail('baseline_z') }}) as log_baseline_p
from {{ cells }}
{% endmacro %}
