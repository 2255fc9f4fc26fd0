"""`value` and `customer` where the lines are too many to join at once."""

import duckdb
import pyarrow as pa

import sqlmine
from tests import oracle_options
from tests.support import COLUMNS, random_baskets, records

OPTIONS = {**COLUMNS, "value": "value", "customer": "customer"}


def test_the_parts_add_up_and_a_customer_in_several_counts_once(con):
    lines = [
        (key, item, key % 5 + place / 4, (key + place) % 9 or None)
        for key, basket in enumerate(random_baskets(1, 200, 4, 4))
        for place, item in enumerate(basket or [None])
    ]
    source = pa.table(list(zip(*lines, strict=True)), list(OPTIONS))
    result = sqlmine.itemsets(source, **OPTIONS, min_count=3, db=con, memory_limit="100KB")
    rows = records(result.itemsets)
    assert len(rows) > 10
    for row in rows:
        assert oracle_options.totals(lines, row["items"]).items() <= row.items()


def test_it_keeps_within_a_small_memory(tmp_path):
    source = """
        select b as basket, (b + k * 7) % 500 as item, 0.5 as value, b % 1000 as customer
        from range(100000) t(b), range(4) u(k)
    """
    config = {"memory_limit": "64MB", "threads": 1, "temp_directory": str(tmp_path)}
    with duckdb.connect(config=config) as con:
        result = sqlmine.itemsets(source, **OPTIONS, min_count=800, db=con)
        totals = result.itemsets.aggregate("value, basket_value, customer_count, count(*)")
        assert totals.fetchall() == [(400, 1600, 8, 500)]
