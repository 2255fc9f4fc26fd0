-- One row per test. In each basket of the antecedent, the outcome is there or not, where its share
-- of the stratum was expected. A customer's excess is the sum of those differences.
with held as (
    select id as antecedent, place, word, places.cell, customer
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
    inner join {{ cells }} using (test, stratum)
    left join {{ covers }} as covers on covers.id = tests.outcome and covers.word = baskets.word
    group by test, customer
)

select test, sum(floor(excess * excess * {{ strata.square_scale }} + 0.5)::bigint) as squares
from excesses
group by test
