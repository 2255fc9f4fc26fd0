{% from 'frequent/macros.sql' import look_up %}
{% from 'statistics/tails.sql' import poisson_z %}
{# From tests to their z scores. `Baseline.scored` in baseline/chance.py says what a test is. #}

{# Of n baskets, x hold one side and y the other. If the sides are independent, the number that
   hold both is hypergeometric, with this mean and this variance. #}

{% macro expected() -%}
(x::double * y / n)
{%- endmacro %}

{% macro variance() -%}
(x::double * (n - x) / n * (y::double * (n - y) / n) / greatest(n - 1, 1))
{%- endmacro %}

{% macro numbered(tests) %}
-- One row per test. Those of one antecedent, which share much of their work, are adjacent.
select (row_number() over (order by antecedent asc) - 1)::integer as test, * from {{ tests }}
{% endmacro %}

{% macro named_sets(tests, sets, dictionary) %}
-- One row per set that a test names, with its items' ranks, the rarest first.
select id, segment, list_sort({{ look_up('rank_of') }}, 'desc') as keys
from {{ sets }}
cross join {{ dictionary }}
where id in (select unnest([given, antecedent, outcome]) from {{ tests }})
union all
select -1, 0, [0]
{% endmacro %}

{% macro from_strata(tests, sums, strata, sets) %}
-- One row per test, with what chance gives it.
select
    tests.*,
    expected / {{ strata.scale }} as baseline_count,
    variance / {{ strata.scale }} as baseline_variance,
    {% if strata.by_customer %}squares / {{ strata.square_scale }}{% else %}null::double{% endif %} as customer_variance,
    first_cell = last_cell as is_one_stratum
from {{ tests }} as tests
inner join {{ sums }} using (test)
inner join {{ sets }} as sets on sets.id = tests.antecedent
inner join {{ strata.segments }} as segments on segments.segment = sets.segment
{% endmacro %}

{% macro from_counts(tests, sets) %}
-- The same, where each segment is one stratum, so that the sets' counts are all that it takes.
select
    * exclude (n, x, y),
    {{ expected() }} as baseline_count,
    {{ variance() }} as baseline_variance,
    null::double as customer_variance,
    true as is_one_stratum
from (
    select tests.*, coalesce(given.count, own.basket_count) as n, own.count as x, outcome.count as y
    from {{ tests }} as tests
    inner join {{ sets }} as own on own.id = tests.antecedent
    inner join {{ sets }} as outcome on outcome.id = tests.outcome
    left join {{ sets }} as given on given.id = tests.given
)
{% endmacro %}

{% macro z_scores(tests, lower) %}
-- One row per test, with how many standard deviations its count is above the baseline or, if
-- `lower`, below it: by baskets, and by customers if there are any.
--
-- The first is Mantel and Haenszel's statistic, with half a basket taken off, and read as for a
-- Poisson count of the same variance: small counts are skewed, but never more than that. A count
-- also falls short of its mean no more often than a Poisson count of the same mean does.
select
    *,
    {% if lower %}baseline_count - count{% else %}count - baseline_count{% endif %} as excess,
    case
        when baseline_variance = 0 then -40  -- No basket had another to be compared with.
        else greatest(
{% if lower %}
            -{{ poisson_z('count + 0.5', 'baseline_count') }},
{% endif %}
            {{ poisson_z('baseline_variance + excess - 0.5', 'baseline_variance') }}
        )
    end as basket_z,
    if(customer_variance = 0, -40, excess / sqrt(customer_variance)) as customer_z
from {{ tests }}
{% endmacro %}
