"""Sources whose batches come and go, and checks of what a stream then holds."""

import pyarrow as pa

import sqlmine
from tests import oracle
from tests.support import COLUMNS, close, itemsets_of, rules_of

OPTIONS = {**COLUMNS, "batch": "day", "into": "s"}


def frame(batches):
    """Every batch numbers its baskets from 0. An empty basket is a line with no item."""
    rows = [
        {"day": day, "basket": key, "item": item}
        for day, baskets in batches.items()
        for key, basket in enumerate(baskets)
        for item in basket or [None]
    ]
    return pa.Table.from_pylist(rows) if rows else frame({0: [[0]]}).slice(0, 0)


def stream(con, batches, **options):
    source = frame(batches) if isinstance(batches, dict) else batches
    return sqlmine.stream(source, db=con, **OPTIONS | options)


def together(batches, days=None):
    return [basket for day in days or batches for basket in batches[day]]


def check(result, baskets, min_count, max_size=None, *, rules=False):
    assert (result.run.basket_count, result.run.min_count) == (len(baskets), min_count)
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count, max_size=max_size)
    if rules:
        expected = oracle.rules(baskets, min_count, max_size=max_size)
        found = rules_of(result)
        assert found.keys() == expected.keys()
        for rule, columns in expected.items():
            del columns["p_value"]
            assert {column: found[rule][column] for column in columns} == close(columns)


def snapshot(con):
    """The comment and the rows of each table under the stream's name."""
    tables = con.sql("select table_name, comment from duckdb_tables() where table_name ^@ 's_'")
    return {
        table: (mark, con.sql(f"from {table} order by all").fetchall())
        for table, mark in tables.fetchall()
    }
