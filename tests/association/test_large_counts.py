"""Measures and p-values at counts that no test could build baskets for."""

import math

import pytest
from scipy import stats

from sqlmine.association.general import compare_with_general
from sqlmine.association.generate import RuleGoal, generate, subsets_of
from sqlmine.association.itemsets import NumberedItemsets, stored, wide_enough
from sqlmine.association.measures import measured
from sqlmine.association.tables import measures
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.tables import described, listed
from sqlmine.options.rules import RuleOptions
from tests import oracle
from tests.support import close, records


def cells(f11, x, y, n):
    counts = {"f11": f11, "f10": x - f11, "f01": y - f11, "f00": n - x - y + f11}
    counts |= {"x": x, "y": y, "n": n}
    columns = ", ".join(f"{value}::{wide_enough(n * n)} as {k}" for k, value in counts.items())
    rule = "1 antecedent, 2 consequent, 1 segment, 2 size"
    rule += ", 1::uhugeint antecedent_fingerprint, 2::uhugeint consequent_fingerprint"
    return Sql(f"(select {rule}, {f11} count, {columns})")


@pytest.mark.parametrize("n", [10**6, 10**9, 10**10])
def test_products_of_counts_stay_exact(con, n):
    x, y = n // 2, n // 5
    f11 = x * y // n + 1  # One basket above chance: a rounded product would lose it.
    expected = oracle.measures(f11, x, y, n)
    query = render(
        "association/measures",
        cells=cells(f11, x, y, n),
        measures={name: entry for name, entry in measures().items() if name in expected},
        cross_support=RuleOptions().cross_support,
        sides=[],
        columns=[],
        compared=False,
    )
    (row,) = records(con.sql(str(query)))
    assert {column: row[column] for column in expected} == close(expected)
    assert row["leverage"] == pytest.approx(1 / n, rel=1e-12, abs=0)


@pytest.mark.parametrize("deviations", [-6, -1, 0, 0.5, 3, 30])
@pytest.mark.parametrize(("x", "y", "n"), [(300, 5000, 20_000), (10**6, 3 * 10**6, 10**7)])
def test_p_values_match_scipy(con, x, y, n, deviations):
    law = stats.hypergeom(n, x, y)
    f11 = round(law.mean() + deviations * law.std())
    tested = subquery("association/fisher.p_values", cells=cells(f11, x, y, n), lower=False)
    ((log_p,),) = con.sql(f"select log_p from {tested}").fetchall()
    assert math.exp(log_p) == pytest.approx(law.sf(f11 - 1), rel=1e-6, abs=0)


def test_is_productive_where_doubles_cannot_tell_two_confidences_apart():
    k, n = 10**9, 10**10
    assert k / (k + 1) == (2 * k - 1) / (2 * k + 1)
    counts = {(1,): 2 * k + 1, (2,): 3 * k, (3,): 5 * k, (1, 2): k + 1, (2, 3): 2 * k}
    counts |= {(1, 3): 2 * k - 1, (1, 2, 3): k}
    values = ", ".join(f"({list(codes)}, {count}::bigint)" for codes, count in counts.items())
    itemsets = Sql(f"(from (values {values}) as v(codes, count))")
    items = Sql(f"""(
        select codes[1] as code, code as rank, code as item, '' as label, count,
            (1 << code)::uhugeint as fingerprint, 1 as segment, {n} as basket_count, 0 as flags
        from {itemsets!s} where len(codes) = 1
    )""")
    options, columns = RuleOptions(), ["antecedent", "consequent", "improvement", "is_productive"]
    with Workspace(options) as work:
        dictionary = listed(work, work.table("engine/tables.select", relation=items))
        numbered = work.table("association/itemsets.numbered", itemsets=itemsets)
        table = stored(work, described(numbered, dictionary, numbered=True), columns)
        sets = NumberedItemsets(table, dictionary, {1: 3, 2: 3, 3: 1}, n)
        subsets = subsets_of(work, sets)
        rules = generate(work, sets, subsets, RuleGoal(options.min_confidence, 100))
        rules = compare_with_general(work, sets, subsets, rules)
        query = measured(work, sets, rules, columns, options.cross_support)
        rows = records(work.connection.sql(str(query)))
    (rule,) = [row for row in rows if row["antecedent"] == [1, 2]]
    assert rule["is_productive"]
    assert rule["improvement"] == pytest.approx(1 / ((k + 1) * (2 * k + 1)), rel=1e-6, abs=0)
