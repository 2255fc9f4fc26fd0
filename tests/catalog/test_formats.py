"""A warehouse that an earlier release wrote opens whole. formats/N.duckdb.gz is one of format N."""

import gzip
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.catalog.runlog import FORMAT_VERSION
from tests.support import COLUMNS, objects


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_an_earlier_format_is_brought_up_to_date(tmp_path, version):
    db = tmp_path / "shop.duckdb"
    db.write_bytes(
        gzip.decompress((Path(__file__).parent / f"formats/{version}.duckdb.gz").read_bytes())
    )
    sqlmine.report("shop", db=db, output=tmp_path / "report.html")
    with duckdb.connect(db) as con:
        con.execute("create view own_levels as from sqlmine_levels")
        before = {table: con.table(table) for table in objects(con)}
        before = {table: (rows.columns, rows.fetchall()) for table, rows in before.items()}
        assert before["shop_rules"][1]
        for _ in range(2):
            run = sqlmine.itemsets("lines", db=con, **COLUMNS, into="other", algorithm="son").run
        for table, (columns, rows) in before.items():
            now = con.table(table).select(*columns).fetchall()
            assert now[: len(rows)] == rows, table
        logged = f"select min(passes) from sqlmine_levels where run_id = '{run.run_id}'"
        assert con.sql(logged).fetchall()[0][0] >= 1
        changes = sqlmine.rules("lines", db=con, **COLUMNS, into="shop").changes
        assert set(changes.select("status").fetchall()) == {("kept",)}
