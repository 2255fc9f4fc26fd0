{% from 'baseline/chance.sql' import expected, variance %}
{# From the counts of each stratum to each test's sums. #}

{% macro margins(tests, probes, occupied, counts) %}
-- One row per test and stratum in which x baskets hold the antecedent. Of the n there that hold what
-- is given, y hold the outcome. A stratum with no such basket may be left out.
with asked as materialized (
    select test, given.probe as given, outcome.probe as outcome
    from {{ tests }} as tests
    inner join {{ probes }} as given on given.antecedent = tests.antecedent and given.id = tests.given
    inner join {{ probes }} as outcome on outcome.antecedent = tests.antecedent and outcome.id = tests.outcome
),

given as materialized (
    select probe, stratum, counts.baskets as n, occupied.baskets as x
    from (select * from {{ probes }} where probe in (select given from asked))
    inner join {{ counts }} as counts using (probe)
    inner join {{ occupied }} as occupied using (antecedent, stratum)
)

select test, outcome.stratum, n, x, outcome.baskets as y
from {{ counts }} as outcome
inner join asked on asked.outcome = outcome.probe
inner join given on given.probe * 4294967296 + given.stratum = asked.given * 4294967296 + outcome.stratum
{% endmacro %}

{% macro sums(tests, margins, squares, scale) %}
-- One row per test, with its sums over the strata, as whole numbers of 1 / scale.
select
    test,
    coalesce(expected, 0)::bigint as expected,
    coalesce(variance, 0)::bigint as variance,
    {% if squares %}coalesce(squares, 0){% else %}0{% endif %}::bigint as squares
from {{ tests }}
left join (
    select
        test,
        sum(floor({{ expected() }} * {{ scale }} + 0.5)::bigint) as expected,
        sum(floor({{ variance() }} * {{ scale }} + 0.5)::bigint) as variance
    from {{ margins }}
    group by test
) using (test)
{% if squares %}
left join {{ squares }} using (test)
{% endif %}
{% endmacro %}

{% macro customer_squares(tests, margins, covers, places, moves, strata) %}
-- One row per test, with the sum of its customers' squared excesses. Each basket of the antecedent
-- adds to its customer's excess: 1 if it holds the outcome, less the outcome's share of its stratum.
with held as (
    select id as antecedent, place, word, cell, customer
    from {{ covers }} as covers
    inner join (select *, place >> 6 as word from {{ places }}) as places using (word)
    where id in (select antecedent from {{ tests }}) and (bits >> (place & 63)::ubigint) & 1 = 1
),

baskets as (
    select held.antecedent, place, held.word, cell - coalesce(shift, 0) as stratum, customer
    from held
    left join {{ moves }} as moves
        on moves.antecedent = held.antecedent and moves.word = held.word
        and (moves.bits >> (place & 63)::ubigint) & 1 = 1
),

excesses as (
    select
        test,
        sum(
            coalesce((covers.bits >> (place & 63)::ubigint) & 1, 0)::bigint * {{ strata.scale }}
            - floor(y::double / n * {{ strata.scale }} + 0.5)::bigint
        )::bigint::double / {{ strata.scale }} as excess
    from {{ tests }} as tests
    inner join baskets using (antecedent)
    inner join {{ margins }} using (test, stratum)
    left join {{ covers }} as covers on covers.id = tests.outcome and covers.word = baskets.word
    group by test, customer
)

select test, sum(floor(excess * excess * {{ strata.square_scale }} + 0.5)::bigint) as squares
from excesses
group by test
{% endmacro %}
