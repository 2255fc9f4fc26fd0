"""Measures and p-values at counts that no test could build baskets for."""

import math

import pytest
from scipy import stats

from sqlmine.association.model import wide_enough
from sqlmine.association.tables import measures
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import render, subquery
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
        "association/rules_table",
        cells=cells(f11, x, y, n),
        measures={name: entry for name, entry in measures().items() if entry["standard"]},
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
    tested = subquery("association/fisher", cells=cells(f11, x, y, n), tests=None, lower=False)
    ((log_p,),) = con.sql(f"select log_p from {tested}").fetchall()
    assert math.exp(log_p) == pytest.approx(law.sf(f11 - 1), rel=1e-6, abs=0)
