"""NAME_drivers is exact."""

import random
from fractions import Fraction

import pyarrow as pa
import pytest

import sqlmine
from tests import shared
from tests.drivers import oracle
from tests.support import COLUMNS, public, random_baskets, records

TARGETS = {
    "coin": lambda draw: draw.randrange(2),
    "rare": lambda draw: int(draw.random() < 0.1),
    "skewed": lambda draw: Fraction(round(100 * draw.paretovariate(1.2)), 100) - 2,
}


def shop(seed, target, lowest=1):
    draw = random.Random(seed)
    return [
        oracle.Basket(
            {item: Fraction(draw.randint(lowest, 900), 100) for item in items},
            TARGETS[target](draw),
            draw.choice("xy"),
        )
        for items in random_baskets(seed, 120, items=11, width=8, bundles=2)
    ]


def as_lines(baskets):
    """Each item's amount is split over two lines."""
    return [
        {"basket": key, "item": item, "amount": float(amount / 2), "y": float(each.target)}
        | {"store": each.group}
        for key, each in enumerate(baskets)
        for item, amount in 2 * list(each.lines.items()) or [(None, 0)]
    ]


def assert_best(rows, every, top, by="score"):
    best = sorted((abs(row[by]) for row in every.values()), reverse=True)[:top]
    assert [abs(row[by]) for row in rows] == pytest.approx(list(map(float, best)))
    assert len({tuple(row["items"]) for row in rows}) == len(rows) > 0
    for row in rows:
        expected = every[tuple(row["items"])]
        assert {k: row[k] for k in expected} == pytest.approx(
            {k: float(v) for k, v in expected.items()}, abs=1e-9
        )


@pytest.mark.parametrize(
    ("target", "top", "min_count", "max_size"),
    [("coin", 7, 2, 4), ("rare", 40, 5, 3), ("skewed", 15, 3, 3), ("skewed", 999, 1, 2)],
)
def test_order_lines(con, target, top, min_count, max_size):
    baskets, limits = shop(top, target), {"min_count": min_count, "max_size": max_size}
    source = pa.Table.from_pylist(as_lines(baskets))
    result = sqlmine.explain(
        source, db=con, **COLUMNS, target="y", within="store", top=top, **limits
    )
    assert oracle.widths_vary(baskets)
    assert_best(records(result.drivers), oracle.every_driver(baskets, **limits, by_width=True), top)


@pytest.mark.parametrize(("seed", "lowest"), [(1, 1), (2, -600), (3, -900)])
def test_the_value_of_order_lines_with_refunds(con, seed, lowest):
    baskets = shop(seed, "coin", lowest)
    source = pa.Table.from_pylist(as_lines(baskets))
    result = sqlmine.explain(
        source, db=con, **COLUMNS, target="y", value="amount", top=12, min_count=2
    )
    plain = [basket._replace(group=None) for basket in baskets]
    every = oracle.every_driver(plain, 2, 3, by_width=oracle.widths_vary(plain), by_value=True)
    assert_best(records(result.drivers), every, 12, by="unexpected")


@pytest.mark.parametrize("value", [None, "amount"])
def test_attributes(con, value):
    draw = random.Random(4)
    rows = [
        {column: draw.choice(["p", "p", "q", "r", None]) for column in "abcde"}
        | {"side": draw.choice(["old", "new", None]), "amount": draw.randint(-5, 50)}
        for _ in range(300)
    ]
    for row in rows:  # It has the whole control side, so nothing is left to compare it with.
        row["f"] = "p" if row["side"] == "old" else draw.choice("pq")
    baskets = [
        oracle.Basket(
            {f"{column}={row[column]}": 0 for column in "abcdef" if row[column]},
            int(row["side"] == "new"),
            value=row["amount"],
        )
        for row in rows
        if row["side"]
    ]
    options = {"value": value} if value else {"kinds": "amount=ignore"}
    result = sqlmine.explain(
        pa.Table.from_pylist(rows), db=con, target="side=new", top=30, min_count=4, **options
    )
    every = oracle.every_driver(baskets, 4, 3, by_width=False, by_value=bool(value))
    assert_best(records(result.drivers), every, 30, by="unexpected" if value else "score")
    assert result.run.skipped == {"with no target": len(rows) - len(baskets)}


def test_segments_and_named_items(con):
    baskets = shop(5, "skewed")
    options = {"by": "store", "include": [2, 7], "exclude": 0, "top": 9, "min_count": 2}
    source = pa.Table.from_pylist(as_lines(baskets))
    result = sqlmine.explain(source, db=con, **COLUMNS, target="y", **options)
    rows = records(result.drivers)
    for store, basket_count, _ in result.segments.fetchall():
        own = [
            each._replace(lines={item: 0 for item in each.lines if item != 0})
            for each in baskets
            if each.group == store
        ]
        every = oracle.every_driver(own, 2, 3, by_width=oracle.widths_vary(own))
        every = {items: row for items, row in every.items() if {2, 7} & set(items)}
        assert_best([row for row in rows if row["store"] == store], every, 9)
        assert basket_count == len(own)
    assert len(rows) == 18


def test_a_tie_goes_to_the_smaller_itemset_and_then_to_the_first_items(con):
    source = "select range % 2 as y, if(y = 1, ['c', 'b', 'a'], ['z']) as items from range(40)"
    result = sqlmine.explain(source, db=con, target="y", top=5)
    assert result.drivers.select("label").fetchall() == [("a",), ("b",), ("c",), ("z",), ("a, b",)]


@pytest.mark.parametrize(("target", "value"), [("skewed", None), ("coin", "amount")])
def test_no_digit_depends_on_the_order_of_the_rows_or_the_threads(target, value):
    lines = as_lines(shop(6, target))
    options = {"target": "y", "value": value, "customer": "who", "top": 60, "min_count": 2}

    def drivers(seed):
        keys = random.Random(seed).sample(range(120), 120)
        rows = [
            line | {"basket": keys[line["basket"]], "who": line["basket"] % 30 // 2 or None}
            for line in random.Random(seed).sample(lines, len(lines))
        ]
        with shared.explain(pa.Table.from_pylist(rows), **COLUMNS, threads=seed, **options) as run:
            return run.drivers.fetchall()

    assert drivers(1) == drivers(3)


@pytest.mark.parallel
@pytest.mark.slow
def test_the_figures_of_pysubgroup(con):
    con.read_csv(str(public("tables/AdultUCI.csv.gz"))).filter("income is not null").create("adult")
    columns = 'workclass, education, "marital-status", occupation, relationship, race, sex'

    def positive(column, target, figure):
        source = f'select {columns}, "native-country", "{column}" from adult'
        drivers = sqlmine.explain(source, db=con, target=target, max_size=4, top=1500).drivers
        return drivers.select(f"{figure} as figure, label, count").order("figure desc").fetchall()

    income = positive("income", "income=large", "impact / 32561")
    assert income[0][1] == "marital-status=Married-civ-spouse"
    assert [income[0][0], income[99][0]] == pytest.approx([0.0947648, 0.0264749], abs=1e-7)
    hours = positive("hours-per-week", "hours-per-week", "score")
    assert hours[0][1:] == ("relationship=Husband, sex=Male", 13_192)
    assert [hours[0][0], hours[99][0]] == pytest.approx([423.01577, 246.64190], abs=1e-5)
