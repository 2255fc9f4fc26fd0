"""NAME_top_drivers holds what was planted, and nothing that chance or a bystander made."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import hypergeom, mannwhitneyu

import sqlmine
from tests.support import COLUMNS, public, records

N = 3000
RANDOM = {
    "coin": lambda draw, n: draw.random(n) < 0.5,
    "rare event": lambda draw, n: draw.random(n) < 0.01,
    "heavy tail": lambda draw, n: draw.pareto(1.1, n),
}


def attributes(draw, n=N):
    return {column: draw.choice(list("pqrs"), n, p=[0.5, 0.3, 0.15, 0.05]) for column in "abcde"}


def shortlisted(con, columns, **options):
    result = sqlmine.explain(pa.table(columns), db=con, target="y", **options)
    return [label for (label,) in result.top_drivers.select("label").fetchall()]


@pytest.mark.parametrize("kind", RANDOM)
def test_a_random_target_shortlists_nothing(con, kind):
    draws = map(np.random.default_rng, range(10))
    tables = (attributes(draw, 1000) | {"y": RANDOM[kind](draw, 1000)} for draw in draws)
    assert sum(bool(shortlisted(con, table, top=100)) for table in tables) <= 1


def test_it_is_what_was_planted_without_its_parts_its_padding_or_its_twins(con):
    draw = np.random.default_rng(1)
    table = attributes(draw)
    is_high, is_low = (table["a"] == "q") & (table["b"] == "p"), table["c"] == "r"
    table["twin"] = np.where(draw.random(N) < 0.9, table["c"], "p")
    table["y"] = draw.normal(size=N) + 1.2 * is_high - 0.8 * is_low
    assert shortlisted(con, table) == ["a=q, b=p", "c=r"]


def test_a_real_driver_is_found_behind_an_outlier(con):
    draw = np.random.default_rng(2)
    table = attributes(draw)
    table["y"] = draw.normal(size=N) + (table["a"] == "q")
    table["y"][0] = 600
    for column in "abcde":
        table[column][0] = "r"
    result = sqlmine.explain(pa.table(table), db=con, target="y", top=10)
    assert result.drivers.filter("label like '%=r%'").count("*").fetchall() == [(10,)]
    assert result.top_drivers.select("label, position").fetchall() == [("a=q", None)]


def test_a_change_in_price_is_traced_to_its_source_despite_inflation(con):
    draw = np.random.default_rng(3)
    table = attributes(draw, 2 * N) | {"y": draw.random(2 * N) < 0.5}
    rose = table["y"] & (table["a"] == "q") & (table["b"] == "p")
    table["sales"] = draw.lognormal(0, 0.5, 2 * N) * (1 + 0.5 * table["y"]) * (1 + 1.5 * rose)
    table["sales"][np.flatnonzero(rose)[0]] = 2000
    assert shortlisted(con, table, value="sales") == ["a=q, b=p"]


def test_within_clears_what_a_column_explains(con):
    draw = np.random.default_rng(4)
    table = attributes(draw) | {"store": draw.random(N) < 0.5}
    table["a"] = np.where(table["store"] & (draw.random(N) < 0.5), "s", table["a"])
    table["y"] = draw.random(N) < 0.2 + 0.5 * table["store"]
    assert shortlisted(con, table, kinds="store=ignore") == ["a=s"]
    assert shortlisted(con, table, within="store") == []


@pytest.mark.parametrize("rate", [0.5, 0.05])
def test_customers_are_the_unit_of_evidence(con, rate):
    draw = np.random.default_rng(5)
    households = attributes(draw, 200) | {"y": draw.random(200) < rate, "id": np.arange(200)}
    table = {column: np.repeat(values, 30) for column, values in households.items()}
    assert shortlisted(con, table)
    assert shortlisted(con, table, customer="id") == []
    table["y"] = np.repeat(draw.random(200) < np.where(households["a"] == "q", 0.95, 0.1), 30)
    assert shortlisted(con, table, customer="id") == ["a=q"]


def test_large_baskets_do_not_make_their_items_drivers(con):
    draw = np.random.default_rng(6)
    appetite = draw.uniform(0.05, 0.6, N)
    holds = draw.random((N, 30)) < appetite[:, None]
    target = draw.normal(size=N) + 8 * appetite + holds[:, 7]
    basket, item = np.nonzero(holds)
    lines = {"basket": basket, "item": item, "y": target[basket]}
    assert shortlisted(con, lines, **COLUMNS, max_size=2) == ["7"]
    assert shortlisted(con, lines | {"y": holds.sum(axis=1)[basket] > 9}, **COLUMNS) == []


def test_the_p_value_is_near_that_of_the_textbook_tests(con):
    draw = np.random.default_rng(7)
    table = {"a": draw.integers(0, 12, 600).astype(str)}
    slope = table["a"].astype(int) / 12
    for y in (draw.random(600) < slope / 3, draw.normal(size=600) + slope):
        options = {"target": "y", "max_size": 1, "top": 5}
        for row in records(sqlmine.explain(pa.table(table | {"y": y}), db=con, **options).drivers):
            held = table["a"] == row["label"].removeprefix("a=")
            if y.dtype == bool:
                counts, count = hypergeom(600, y.sum(), held.sum()), y[held].sum()
                exact = 2 * min(counts.cdf(count), counts.sf(count - 1))
            else:
                exact = mannwhitneyu(y[held], y[~held]).pvalue
            assert exact / 2 < row["baseline_p_value"] < exact**0.6


def test_who_survived_the_titanic():
    result = sqlmine.explain(public("tables/titanic.csv"), target="Survived=Yes")
    assert result.top_drivers.select("label, count").fetchall()[:2] == [
        ("Sex=Female", 470),
        ("Class=1st, Sex=Female", 145),
    ]
