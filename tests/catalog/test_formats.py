"""A warehouse that an earlier release wrote opens whole. formats/N.duckdb.gz is one of format N."""

import gzip
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.catalog.runlog import FORMAT_VERSION
from tests.catalog.test_ownership import restored
from tests.support import COLUMNS, objects, reported


def written_in(version, folder):
    db = folder / "shop.duckdb"
    packed = Path(__file__).parent / f"formats/{version}.duckdb.gz"
    db.write_bytes(gzip.decompress(packed.read_bytes()))
    return db


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_an_earlier_format_is_brought_up_to_date(tmp_path, version):
    db = written_in(version, tmp_path)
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
        used = "select max(min_count) from sqlmine_runs where name = 'shop' and verb = 'rules'"
        options = {**COLUMNS, "min_count": con.sql(used).fetchall()[0][0]}
        changes = sqlmine.rules("lines", db=con, into="shop", **options).changes
        assert set(changes.select("status").fetchall()) == {("kept",)}


@pytest.fixture(params=["as written", "restored", "brought up to date, then restored"])
def format_2(request, tmp_path):
    """shop: rules, changes, offers and negative. stores: rules by store. visits. live: a stream."""
    with duckdb.connect(written_in(2, tmp_path)) as con:
        if "up to date" in request.param:
            sqlmine.profile("lines", db=con, into="other")
        yield restored(con, tmp_path) if "restored" in request.param else con


def test_every_result_of_format_2_is_read_and_run_again(format_2, tmp_path):
    con, given = format_2, {"db": format_2, **COLUMNS}
    exported = {}
    for name in ("shop", "stores", "visits", "live"):
        sqlmine.report(name, db=con, output=tmp_path / f"{name}.html")
        exported |= sqlmine.export(name, db=con, to=tmp_path / "out")
    results = {table for table in objects(con) if table.startswith(("shop", "stores", "visits"))}
    assert {Path(file).stem for file in exported} > results
    assert "stores_changes" in reported(tmp_path / "stores.html")

    reasons = "basket, item, rule_id, confidence"
    offers = sorted(con.table("shop_recommendations").select(reasons).fetchall())
    again = sqlmine.recommend("shop", "lines", into="shop", **given)
    by_rules = again.recommendations.filter("not is_best_seller")
    assert sorted(by_rules.select(reasons).fetchall()) == offers
    changes = sqlmine.rules("lines", into="stores", by="store", min_support=0.1, **given).changes
    compared = changes.select("status, old_min_count, old_count = new_count").distinct()
    assert compared.fetchall() == [("kept", 6, True)]
    sqlmine.negative("lines", into="shop", min_count=20, max_size=2, **given)
    visits = {"object": "customer", "time": "basket", "item": "item", "by": "store"}
    sequences = sqlmine.sequences("lines", db=con, into="visits", min_count=10, **visits)
    assert sequences.tables["segments"].parts[-1] == "visits_segments"

    options = {"into": "live", "batch": "day", "min_count": 4, **given}
    stream = sqlmine.stream("from lines where day = 3", **options)
    whole = sqlmine.rules("lines", min_count=4, **given)
    assert stream.run.basket_count == 120
    assert sorted(stream.itemsets.fetchall()) == sorted(whole.itemsets.fetchall())
    assert sqlmine.export("live", db=con, to=tmp_path / "out")


@pytest.mark.parametrize(
    "theirs",
    [
        "table shop_rules as from shop_rules limit 3",
        "table shop_items as select *, 'mine' as note from shop_items",
        "view shop_rule_items as select 42",
    ],
)
def test_a_users_table_in_a_backup_of_format_2_stays_theirs(tmp_path, theirs):
    with duckdb.connect(written_in(2, tmp_path)) as con:
        con.execute(f"create or replace {theirs}")
        with pytest.raises(sqlmine.InputError, match=f'"{theirs.split()[1]}" is in the way'):
            sqlmine.rules("lines", db=restored(con, tmp_path), into="shop", **COLUMNS)
