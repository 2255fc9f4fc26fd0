-- One row per test and stratum with a basket of the antecedent and one of the outcome. Of its n
-- baskets that hold what is given, x hold the antecedent and y the outcome.
with counts as materialized (
    select antecedent, id, stratum, sum(baskets)::bigint as baskets from {{ counts }} group by all
)

select test, stratum, given.baskets as n, own.baskets as x, outcome.baskets as y
from counts as outcome
inner join (select * from counts where id = antecedent) as own using (antecedent, stratum)
inner join {{ tests }} as tests on tests.antecedent = outcome.antecedent and tests.outcome = outcome.id
inner join counts as given
    on given.antecedent = tests.antecedent and given.id = tests.given and given.stratum = outcome.stratum
