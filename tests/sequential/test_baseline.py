"""The columns that compare a sequence rule with each object's own history."""

import itertools
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

import sqlmine
from tests.sequential import oracle
from tests.sequential.support import COLUMNS, count_compiled, mine, mine_by_shop, parse
from tests.support import records

LIMITS = {"min_gap": 2, "max_gap": 4, "max_span": 3, "window": 1, "contiguous": True}
MIXES = [
    {name: LIMITS[name] for name in mix}
    for number in range(3)
    for mix in itertools.combinations(LIMITS, number)
    if set(mix) != {"window", "contiguous"}
]
NEW = ["occasions", "followed", "baseline_count", "adjusted_lift", "baseline_p_value", "median_gap"]


def histories(draw, count=7):
    """Up to five times each, of which some hold only an item that no other time does."""
    return [
        {
            (time, item)
            for time in draw.sample(range(-2, 8), draw.randint(1, 5))
            for item in draw.sample("abc", draw.randint(0, 3)) or [f"rare {key} {time}"]
        }
        for key in range(count)
    ]


def check(rows, objects, limits):
    assert any(len(row["antecedent"]) == 1 for row in rows)
    for row in rows:
        expected = dict.fromkeys(NEW)
        if len(row["antecedent"]) == 1:
            expected = oracle.baseline(objects, *row["antecedent"], row["consequent"], **limits)
        for column, value in expected.items():
            assert row[column] == (value if value is None else pytest.approx(float(value))), column


@pytest.mark.parametrize("limits", MIXES, ids=str)
def test_under_every_limit(con, monkeypatch, limits):
    count_compiled(monkeypatch, MIXES.index(limits) % 2)
    objects = histories(random.Random(str(limits)))
    result = mine(objects, db=con, min_count=2, max_size=3, min_confidence=0, **limits)
    check(records(result.sequence_rules), objects, limits)


@pytest.mark.parametrize("limits", [{}, {"max_gap": 3}], ids=str)
def test_in_chunks(con, limits):
    objects = histories(random.Random(1), 24)
    result = mine(objects, db=con, top=14, memory_limit="24kB", threads=2, **limits)
    assert "chunks" in result.run.algorithm_reason
    check(records(result.sequence_rules), objects, limits)


def test_each_segment_has_its_own_histories_without_the_excluded_items(con):
    shops = {shop: histories(random.Random(shop)) for shop in "xy"}
    options = {"exclude": "c", "include": "a", "min_count": 1, "max_size": 3}
    rows = records(mine_by_shop(shops, db=con, **options).sequence_rules)
    for shop, objects in shops.items():
        left = [{event for event in events if event[1] != "c"} for events in objects]
        check([row for row in rows if row["shop"] == shop], left, {})


@pytest.mark.parametrize(
    ("first", "then", "gap"),
    [
        (date(2025, 1, 30), date(2025, 2, 2), 3),
        (datetime(2025, 1, 1), datetime(2025, 1, 2, 12), 1.5),
        (timedelta(0), timedelta(hours=6), 0.25),
        (Decimal("0.25"), Decimal("7.5"), 7.25),
        (1e30, 4e30, 3e30),
    ],
)
def test_the_gap_is_in_days_or_in_the_unit_of_the_numbers(con, first, then, gap):
    source = pa.table({"object": [1, 1], "time": [first, then], "item": ["a", "b"]})
    result = sqlmine.sequences(source, db=con, **COLUMNS, min_count=1)
    assert result.sequence_rules.select("median_gap").fetchall() == [(pytest.approx(gap),)]


def test_a_gap_between_floats_under_a_limit(con):
    source = pa.table({"object": [1, 1], "time": [0.1, 0.35], "item": ["a", "b"]})
    result = sqlmine.sequences(source, db=con, **COLUMNS, min_count=1, max_gap=1)
    assert result.sequence_rules.select("median_gap").fetchall() == [(0.25,)]


def test_a_long_history_has_the_closed_form(con):
    """With no limit, an occasion precedes one of k other times in k of k + 1 orders."""
    letters = "".join(random.Random(1).choices("ab", weights=[1, 9], k=3000))
    result = sqlmine.sequences([letters], db=con, min_count=1, max_size=2)
    for row in records(result.sequence_rules):
        ((first,),), (then,) = row["antecedent"], row["consequent"]
        k = letters.count(then) - (first == then)
        assert row["baseline_count"] == pytest.approx(letters.count(first) * k / (k + 1), rel=1e-9)


def test_columns_spares_the_rules(con):
    result = mine([parse("a@1 b@2")] * 2, db=con, columns=["elements", "count"])
    assert list(result.tables) == ["sequences"]
