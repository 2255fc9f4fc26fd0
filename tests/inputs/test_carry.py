"""The columns that travel with the baskets."""

import pytest

from sqlmine.engine.quoting import quote
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import read_baskets
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.warehouse import WarehouseOptions

SALES = """from (values
    (7, 'a', 'N', '1,5'), (7, 'b', null, '2'), (9, null, 'N', '4'), (null, 'a', 'N', '8')
) as v(id, item, Shop, paid)"""


@pytest.fixture
def work(con):
    with Workspace(WarehouseOptions(db=con)) as workspace:
        yield workspace


def rows(work, query):
    return work.connection.sql(f"{query} order by all").fetchall()


def test_segments_split_baskets_and_lines_carry_their_values(work):
    carry = [("by", "shop", False), ("value", "paid", True)]
    baskets = read_baskets(work, SALES, BasketOptions(basket=("id",), item="item"), carry)
    assert baskets.count == 3
    assert baskets.reading.key_columns == [("id", "INTEGER"), ("Shop", "VARCHAR")]
    assert baskets.reading.carried_columns == [("Shop", "VARCHAR"), ("paid", "DOUBLE")]
    joined = f"{quote(baskets.carried)} join {baskets.reading.keys} using (basket)"
    assert rows(work, f"select key_1, key_2, rank, carried_2 from {joined}") == [
        (7, "N", 1, 1.5),
        (7, None, 2, 2),
        (9, "N", None, 4),
    ]


def test_keys_hold_every_basket_in_n(work):
    baskets = read_baskets(work, SALES, BasketOptions(basket=("id",), item="item"))
    assert rows(work, f"select key_1 from {baskets.reading.keys}") == [(7,), (9,)]
