"""Measures and p-values at counts that no test could build baskets for."""

import math
from itertools import product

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
from tests.oracle_options import further, hyper_lift, intervals, rarer
from tests.support import close, records


def cells(*tables):
    wide = wide_enough(max(n for *_, n in tables) ** 2)
    columns = ", ".join(f"v.{k}::{wide} as {k}" for k in ("f11", "x", "y", "n"))
    counts = f"select {columns} from (values {', '.join(map(str, tables))}) as v(f11, x, y, n)"
    others = "x - f11 as f10, y - f11 as f01, n - x - f01 as f00"
    rule = "1 antecedent, 2 consequent, 1 segment, 2 size"
    rule += ", 1::uhugeint antecedent_fingerprint, 2::uhugeint consequent_fingerprint"
    return Sql(f"(select {rule}, f11 as count, *, {others} from ({counts}))")


def measure(con, tables, names):
    """The named measures, for each table of f11, x, y and n."""
    query = render(
        "association/measures",
        cells=cells(*tables),
        measures={name: entry for name, entry in measures().items() if name in names},
        cross_support=RuleOptions().cross_support,
        sides=[],
        columns=[],
        compared=False,
    )
    return [{name: row[name] for name in names} for row in records(con.sql(str(query)))]


@pytest.mark.parametrize("n", [10**6, 10**9, 10**10])
def test_products_of_counts_stay_exact(con, n):
    x, y = n // 2, n // 5
    above_chance = (x * y // n + 1, x, y, n)  # By one basket, which a rounded product would lose.
    tables = [above_chance, (n - 2, n - 1, n - 1, n), (1, 1, 2, n), (0, x, y, n)]
    expected = [oracle.measures(*table) | intervals(*table) | rarer(*table) for table in tables]
    rows = measure(con, tables, expected[0])
    assert rows == [close(each) for each in expected]
    assert rows[0]["leverage"] == pytest.approx(1 / n, rel=1e-12, abs=0)


def test_every_small_table_agrees_with_the_definitions(con):
    tables = [
        (f11, f11 + f10, f11 + f01, f11 + f10 + f01 + f00)
        for f11, f10, f01, f00 in product([0, 1, 2, 99], repeat=4)
        if f11 + f10 and f11 + f01
    ]
    expected = [
        further(*table) | intervals(*table) | rarer(*table) | {"hyper_lift": hyper_lift(*table)}
        for table in tables
    ]
    rows = measure(con, tables, expected[0])
    for table, row, each in zip(tables, rows, expected, strict=True):
        assert row == close(each), table
        f11, x, _, _ = table
        assert (row["confidence_lower"] == 0, row["confidence_upper"] == 1) == (f11 == 0, f11 == x)


@pytest.mark.parametrize(("x", "y", "n"), [(300, 5000, 20_000), (10**6, 3 * 10**6, 10**7)])
def test_hyper_lift_matches_scipy(con, x, y, n):
    (row,) = measure(con, [(x, x, y, n)], ["hyper_lift"])
    law, count = stats.hypergeom(n, x, y), round(x / row["hyper_lift"])
    assert law.sf(count) <= 0.01 < law.sf(count - 1)


@pytest.mark.parametrize("deviations", [-6, -1, 0, 0.5, 3, 30])
@pytest.mark.parametrize(("x", "y", "n"), [(300, 5000, 20_000), (10**6, 3 * 10**6, 10**7)])
def test_p_values_match_scipy(con, x, y, n, deviations):
    law = stats.hypergeom(n, x, y)
    f11 = round(law.mean() + deviations * law.std())
    tested = subquery("association/fisher.p_values", cells=cells((f11, x, y, n)), lower=False)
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
