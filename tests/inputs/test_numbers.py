"""Items that are numbers match by value. Text stays text."""

from decimal import Decimal

import duckdb
import pandas as pd
import pytest

import sqlmine

COLUMNS = {"basket": "b", "item": "i", "min_count": 1}


@pytest.fixture(scope="module")
def con():
    with duckdb.connect() as connection:
        yield connection


def basket(kind, *items):
    return f"select 1 as b, 1 as t, unnest({list(items)})::{kind} as i"


def column(relation, name):
    return sorted(value for (value,) in relation.select(name).fetchall())


@pytest.mark.parametrize(
    ("kind", "items", "exclude", "left"),
    [
        ("double", [1, 10, 10**16], [1, 10**16], ["10.0"]),
        ("decimal(9, 5)", ["1", "0.00001", "2.5", "10"], [1, 1e-5, 2.5], ["10.00000"]),
        ("bigint", [1, 100, 2**53, 2**53 + 1], [1.0, Decimal("1E+2"), 2**53 + 1], [str(2**53)]),
        ("varchar", ["1", "1.0"], [1], ["1.0"]),
    ],
)
def test_exclude(con, kind, items, exclude, left):
    result = sqlmine.itemsets(basket(kind, *items), db=con, exclude=exclude, **COLUMNS)
    assert column(result.itemsets, "label") == left
    assert not [note for note in result.run.notes if "not in the data" in note]


def test_sequences(con):
    options = {"object": "b", "time": "t", "item": "i", "min_count": 1}
    result = sqlmine.sequences(
        basket("double", 1, 2, 3), db=con, include=[1], exclude=[2], **options
    )
    assert column(result.sequences, "label") == ["{1.0, 3.0}", "{1.0}"]


def test_a_frame_with_a_missing_item_meets_whole_numbers(con):
    frame = pd.DataFrame({"b": 1, "i": [1, 2, None]})
    result = sqlmine.rules(frame, db=con, taxonomy={1: "x"}, include=[2], **COLUMNS)
    assert column(result.itemsets, "label") == ["1.0, 2.0", "2.0", "2.0, category=x"]
    offers = sqlmine.recommend(result, [[1]], db=con, taxonomy={1: "x"})
    assert column(offers.recommendations, "item") == ["2.0"]


@pytest.mark.parametrize(("mined", "given"), [("double", "integer"), ("integer", "decimal(4, 2)")])
def test_recommend_in_a_segment(con, mined, given):
    source = "select *, 7::{} as store from ({})".format
    rules = sqlmine.rules(source(mined, basket(mined, 1, 2, 3)), db=con, by="store", **COLUMNS)
    offers = sqlmine.recommend(rules, source(given, basket(given, 1, 2)), db=con)
    assert column(offers.recommendations, "item") == [3]
    assert not offers.run.notes


def test_the_stored_macro(con):
    sqlmine.rules([[1.0, 2.0, 3.0]], db=con, into="x", min_count=1)
    assert column(con.sql("from x_recommend([1, 2, 2.75])"), "item") == [3]


def test_a_label_is_not_rounded_to_another_item(con):
    result = sqlmine.itemsets([[1], [2]], db=con, labels={1.0: "one", 1.5: "half"}, min_count=1)
    assert column(result.itemsets, "label") == ["2", "one"]
