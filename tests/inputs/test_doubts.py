"""Sources that are easy to misread: each is read right, refused, or noted."""

from datetime import time

import numpy as np
import pandas as pd
import pytest

import sqlmine
from tests import shared
from tests.support import COLUMNS, itemsets_of, records

LISTS = 'id,items\n7,"milk, tea"\n3,milk\n9,"tea, jam, milk"\n'


@pytest.fixture
def save(tmp_path):
    def write(text):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        return tmp_path / "a.csv"

    return write


def mine(source, **options):
    return shared.itemsets(source, min_count=1, **options)


def notes(result):
    return " ".join(result.run.notes)


def column(result, name):
    return {row["attribute"]: row[name] for row in records(result.profile)}


def test_asymmetric_binary_takes_only_flags():
    kinds = {"a": "asymmetric_binary"}
    with pytest.raises(sqlmine.InputError, match='"2" says neither yes nor no'):
        mine(pd.DataFrame({"a": [1, 2, 1]}), kinds=kinds)
    assert itemsets_of(mine(pd.DataFrame({"a": [1.0, 0, None]}), kinds=kinds)) == {("a=1",): 1}


def test_lists_read_as_lines(save):
    with pytest.raises(sqlmine.InputError, match=r"Give `basket`.*`shape` lists"):
        mine(save(LISTS), item="items")
    for source in (save(LISTS), pd.DataFrame({"id": [1, 2], "items": ["['a', 'b']", "['a']"]})):
        assert "`shape` lists" in notes(mine(source, basket="id", item="items"))
    assert "`shape`" not in notes(mine(save(LISTS + "9,tea\n"), basket="id", item="items"))


def test_a_list_with_an_unusual_separator_is_noted(save):
    file = save("id,path\n1,a>b\n2,a\n")
    assert "`separator`" in notes(mine(file, shape="lists", item="path"))


def test_the_century_is_noted(save):
    result = sqlmine.profile(save("born\n13/03/68\n14/03/69\n"))
    assert "1969 to 2068" in notes(result)
    assert column(result, "min_label") == {"born": "1969-03-14"}
    assert column(result, "max_label") == {"born": "2068-03-13"}


def test_mixed_currencies_and_versions_are_text(save):
    file = save("mixed,one,version\n$5,$5,1.2.3\n€5,5 USD,1.2.14\n£7,7,2.1.0\n")
    kinds = {"mixed": "nominal", "one": "ratio", "version": "nominal"}
    assert column(sqlmine.profile(file), "kind") == kinds
    with pytest.raises(sqlmine.InputError, match="one currency"):
        sqlmine.profile(file, weight="mixed")
    with pytest.raises(sqlmine.InputError, match="`kinds` version=nominal"):
        sqlmine.profile(save("version\n1.2.13\n1.3.14\n"))


def test_pandas_intervals_and_periods_are_ordered_text():
    cut = pd.cut(pd.Series([11, 3, 3, None]), [2, 10, 20])
    months = pd.PeriodIndex(["2024-02", "2024-01", "2024-03", None], freq="M")
    frame = pd.DataFrame({"cut": cut, "bare": cut.astype("interval[float64]"), "month": months})
    result = sqlmine.profile(frame)
    assert set(column(result, "kind").values()) == {"ordinal"}
    assert column(result, "min_label") == {
        "cut": "(2, 10]",
        "bare": "(2.0, 10.0]",
        "month": "2024-01",
    }


def test_one_date_is_an_edge(save):
    result = mine(save("d\n2024-01-01\n2024-01-15\n2024-02-01\n"), bins="d=2024-01-15")
    assert itemsets_of(result) == {("d=(-inf, 2024-01-15)",): 1, ("d=[2024-01-15, inf)",): 2}


def test_a_dict_is_a_look_up():
    assert "Tea" in str(mine([[1]], labels={1: "Tea"}).itemsets.fetchall())
    assert itemsets_of(mine([["a"], ["b"]], taxonomy={"a": "x", "b": "x"}))[("category=x",)] == 2


def test_an_expression_is_no_column():
    with pytest.raises(sqlmine.InputError, match=r"`weight` takes no expression.*SELECT"):
        sqlmine.profile("select 1 as Quantity, 2 as UnitPrice", weight="Quantity*UnitPrice")


def test_a_spreadsheets_numbers_for_dates(save):
    file = save(
        "OrderDate,sold_at,salary,day\n45364,45364.75,45364,45364\n45376,45376,45376,45376\n"
    )
    with pytest.raises(sqlmine.InputError, match="`kinds` OrderDate=interval"):
        sqlmine.profile(file)
    kinds = {"OrderDate": "interval", "sold_at": "interval"}
    assert column(sqlmine.profile(file, where="day > '2024-03-14'", kinds=kinds), "min_label") == {
        "OrderDate": "2024-03-25",
        "sold_at": "2024-03-25",
        "salary": "45376",
        "day": "45376",
    }
    labels = column(sqlmine.profile(file, kinds=kinds | {"OrderDate": "ratio"}), "min_label")
    assert (labels["OrderDate"], labels["sold_at"]) == ("45364", "2024-03-13 18:00:00")


@pytest.mark.parametrize(
    "item",
    [
        pd.Timestamp("2024-03-13 21:05:00.5", tz="Asia/Tokyo"),
        pd.Timestamp("2024-03-13 21:05:00.000000010"),
        np.datetime64("2024-03-13T21:00:00.000000"),
        time(9, 5, 0, 120),
        b"a'\\\"\x00\xff~",
        np.True_,
    ],
    ids=repr,
)
def test_an_item_is_named_by_its_python_value(item):
    frame = pd.DataFrame({"basket": [1], "item": [item]})
    assert mine(frame, **COLUMNS, include=item).run.row_counts["itemsets"] == 1
