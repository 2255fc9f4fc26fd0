{% from 'frequent/macros.sql' import look_up %}
{% from 'baseline/terms.sql' import expected, variance %}
{# A test asks: among the baskets that hold the set `given`, do those with the set `antecedent` hold
   the set `outcome` more often than others of their stratum? The empty set's id is -1. #}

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

{% macro numbered(tests) %}
select (row_number() over () - 1)::integer as test, * from {{ tests }}
{% endmacro %}
