"""Data frames, whose columns take their type from every row."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pytest

import sqlmine
from tests import oracle, shared
from tests.support import COLUMNS, itemsets_of, lines

BASKETS = ["ab", "ab", "c"]
EXPECTED = oracle.itemsets(BASKETS, 1)


def mine(source, **options):
    return shared.itemsets(source, min_count=1, **COLUMNS | options)


@pytest.mark.parametrize("at", [0, 4_001])
@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (4011, "04011"),
        (4011, 4011.4),
        (1, True),
        (2**64, 2**64 + 1),
        (date(2024, 1, 1), datetime(2024, 1, 1, 9)),
    ],
    ids=str,
)
def test_one_odd_value_in_an_object_column_stays_apart(usual, odd, at):
    values = [usual] * 6_000
    values[at] = odd
    frame = pd.DataFrame({"basket": range(6_000), "item": pd.Series(values, dtype=object)})
    assert sorted(itemsets_of(mine(frame)).values()) == [1, 5_999]
    assert mine(frame, basket="item", item="basket", max_size=1).run.basket_count == 2


def test_one_odd_value_in_a_column_of_lists_stays_apart():
    frame = pd.DataFrame({"item": [[4011]] * 4_001 + [{"04011"}, np.nan] + [(4011,)] * 2_000})
    assert itemsets_of(mine(frame, basket=None)) == {("4011",): 6_001, ("04011",): 1}


@pytest.mark.parametrize("ordered", [False, True])
def test_a_category_with_one_barcode(ordered):
    items = pd.Categorical([7] * 4_001 + [4006381333931, None] + [7] * 2_000, ordered=ordered)
    frame = pd.DataFrame({"basket": range(len(items)), "item": items})
    assert itemsets_of(mine(frame)) == {(7,): 6_001, (4006381333931,): 1}


def test_the_frame_is_left_as_it_was():
    frame = pd.DataFrame({"basket": [1, 2, 3], "item": pd.Series([1, np.nan, "a"], dtype=object)})
    assert itemsets_of(mine(frame)) == {("1",): 1, ("a",): 1}
    assert frame["item"][1] is np.nan


def test_keys_a_nanosecond_apart():
    keys = pd.to_datetime([1, 1, 2, 2, 3], unit="ns", utc=True).tz_convert("Asia/Tokyo")
    frame = pd.DataFrame({"basket": keys, "item": list("ababc")})
    for source in (frame, pa.table(frame)):
        assert itemsets_of(mine(source)) == EXPECTED


@pytest.mark.parametrize(
    "unused",
    [
        pa.array(np.ones(5, np.float16)),
        pa.array([Decimal(1)] * 5, pa.decimal256(50, 2)),
        pa.FixedSizeListArray.from_arrays(pa.array(np.ones(10, np.float16)), 2),
    ],
    ids=lambda column: str(column.type),
)
def test_an_unused_column_of_a_type_that_duckdb_lacks(unused):
    table = lines(BASKETS).append_column("unused", unused)
    for source in (table, table.to_reader(), ds.dataset(table), table.to_pandas()):
        assert itemsets_of(mine(source)) == EXPECTED


def test_unused_pandas_columns_that_arrow_lacks():
    frame = lines(BASKETS).to_pandas().assign(z=1j, thing=object(), pairs=[{1: 2}] * 5)
    assert itemsets_of(mine(frame)) == EXPECTED


def test_text_that_is_not_unicode_is_named():
    frame = pd.DataFrame({"basket": [1], "item": pd.Series(["caf\udce9"], dtype=object)})
    with pytest.raises(sqlmine.InputError, match="not valid text"):
        mine(frame)
