"""What travels from another database, and that its values arrive as they were."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from uuid import UUID

import duckdb
import pytest

import sqlmine
from sqlmine.databases.opening import open_database
from sqlmine.engine.observer import Observer
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.remote import Origin
from sqlmine.options.source import SourceOptions
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs import VERBS
from tests.integrations.databases import OTHERS, SERVERS, on
from tests.support import COLUMNS, command, itemsets_of, reported

BIG, A, B = 2**53, UUID(int=1), UUID(int=2)
# A type, two values that a careless reader would merge or change, and what they are in Python.
VALUES = {
    "postgres": [
        ("numeric", [10**30, 10**30 + 1], None),
        ("numeric", [("1.10",), ("1.100000000000000000001",)], Decimal),
        ("numeric", [10**40, 10**40 + 1], str),
        ("money", [("1.25",), ("125.00",)], Decimal),
        ("uuid", [str(A), str(B)], UUID),
        ("char(5)", ["a", "A"], None),
        ("citext", ["Tea", "tea"], None),
        ("mood", ["sad", "ok"], None),
        ("code", [BIG, BIG + 1], None),
        ("date", ["0001-01-01", "2024-02-03"], date.fromisoformat),
    ],
    "mysql": [
        ("bigint unsigned", [2**64 - 2, 2**64 - 1], None),
        ("decimal(30, 2)", [(f"{10**25}.01",), (f"{10**25}.02",)], Decimal),
        ("float", [16777214.0, 16777216.0], None),
        ("enum('ok', 'sad')", ["sad", "ok"], None),
        ("bit(9)", [0, 257], None),
        ("varbinary(2)", [("x'ff00'",), ("x'ff'",)], lambda sql: bytes.fromhex(sql[2:-1])),
    ],
    "sqlite": [
        ("", [1, "a"], str),
        ("numeric", [1, 1.5], None),
        ("", [BIG + 1, 0.1 + 0.2], str),
        ("text collate nocase", ["Tea", "tea"], None),
    ],
}


@on(*OTHERS)
def test_keys_and_items_keep_their_values(site):
    if site.system == "postgres":
        site.sql(
            "create extension citext; create type mood as enum ('ok', 'sad')",
            "create domain code as bigint",
            f"alter database {site.db.rpartition('/')[2]} set datestyle = 'SQL, DMY'",
        )
    for kind, values, in_python in VALUES[site.system]:
        site.load("sales", f"basket {kind}, item {kind}", [(None, None), *zip(values, values)])  # noqa: B905
        written = [each[0] if isinstance(each, tuple) else each for each in values]
        expected = set(map(in_python, written) if in_python else written)
        options = {"min_count": 1, "columns": ["items", "count"], "into": "t", **COLUMNS}
        with sqlmine.itemsets("sales", db=site.db, **options) as result:
            assert itemsets_of(result) == {(each,): 1 for each in expected}, kind
            assert result.run.basket_count == 2, kind
            sqlmine.export("t", db=site.db, to=(folder := site.folder / "out"))
            back = duckdb.sql(f"select items[1]::varchar from '{folder}/t_itemsets.parquet'")
            mined = result.itemsets.select("items[1]::varchar")
            assert sorted(back.fetchall()) == sorted(mined.fetchall()), kind


NOON = datetime(2024, 2, 3, 12)
# A declared type, its values, and those that arrive if they differ.
TIMES = {
    "mysql": [
        ("time(1)", ["09:30:00.5", None], [time(9, 30, 0, 500000), None]),
        ("time", ["-01:00:00", "838:00:00"], [timedelta(hours=-1), timedelta(hours=838)]),
    ],
    "sqlite": [
        ("date", ["2024-02-03", ""], [NOON.date(), None]),
        ("date", ["2024-02-03T12:00", " "], [NOON, None]),
        ("datetime", ["2024-02-03 12:00:00", "2024-02-03 12:00:00.0"], [NOON, NOON]),
        ("timestamp", ["2024-02-03T14:00:00+02:00", None], [NOON.replace(tzinfo=UTC), None]),
        ("time", ["9:30", "12:00:00"], [time(9, 30), time(12)]),
        ("date", ["2024-02-30", ""], ["2024-02-30", None]),
        ("date", ["2024-02-03", "2024-02-03 or so"], None),
        ("time", ["12:00:00", "12:00:00.0000001"], None),
        ("date", [1700000000, ""], [1700000000, None]),
        ("integer", [7, ""], [7, None]),
        ("integer", ["n/a", ""], ["n/a", None]),
        ("text", ["007", ""], ["007", None]),
        ("text", ["tea", ""], None),
    ],
}


@on(*TIMES)
def test_times_arrive_typed_and_a_blank_number_or_date_is_null(site, con):
    kinds, values, _ = zip(*TIMES[site.system], strict=True)
    columns = ", ".join(f"c{n} {kind}" for n, kind in enumerate(kinds))
    site.load("sales", columns, zip(*values, strict=True))
    with Workspace(WarehouseOptions(db=con)) as work:
        origin = Origin(open_database(site.db, "db"))
        rows = origin.open(work, "select * from sales", SourceOptions(), []).relation
        found = zip(*con.sql(f"from {rows}").fetchall(), strict=True)
    for column, (kind, written, expected) in zip(found, TIMES[site.system], strict=True):
        assert list(column) == (expected or written), kind


@on("sqlite")
def test_numbers_in_text_are_computed_with_and_never_compared_as_text(site):
    rows = [("1", "a", "2", "10.5", ""), ("2", "a", "3", "6", 200), ("3", "a", "1", "4", 100)]
    site.load("sales", "basket text, item text, qty text, price text, customer integer", rows)
    mine = partial(sqlmine.itemsets, "sales", db=site.db, min_count=1, **COLUMNS)
    assert mine(value="qty * price").itemsets.select("value").fetchall() == [(43,)]
    for where in "price > 5", "150 < customer", "price between 5 and 70":
        with pytest.raises(sqlmine.InputError, match=r"holds text.*cast\(nullif"):
            mine(where=where)
    assert mine(where="cast(nullif(price, '') as real) > 5").run.basket_count == 2
    assert mine(where="customer < 150").run.basket_count == 1


@on("postgres")
def test_zoned_times_are_read_in_the_servers_zone(site, con):
    def hour_in(zone):
        site.sql(f"alter database {site.db.rpartition('/')[2]} set timezone = '{zone}'")
        options = {"source_db": site.db, "db": con, "min_count": 1, **COLUMNS}
        found = sqlmine.itemsets("sales", value="hour(sold_at) + minute(sold_at) / 60", **options)
        return found.itemsets.select("value").fetchall()[0][0]

    site.load(
        "sales", "basket int, item text, sold_at timestamptz", [(1, "a", "2024-07-01 12:00Z")]
    )
    con.execute("set TimeZone = 'Asia/Tokyo'")
    assert [hour_in("America/New_York"), hour_in("UTC+3:30"), hour_in("UTC")] == [8, 8.5, 12]
    hour_in("Pacific/Auckland")
    sqlmine.itemsets("sales", db=site.db, into="x", by="sold_at", min_count=1, **COLUMNS).close()
    page = sqlmine.report("x", db=site.db, output=site.folder / "x.html")
    assert "2024-07-02 00:00:00+12" in reported(page)
    with pytest.raises(sqlmine.InputError, match="PGTZ"):
        hour_in("AAA3BBB")
    assert con.sql("select current_setting('TimeZone')").fetchall() == [("Asia/Tokyo",)]


class Watcher(Observer):
    def __init__(self, at_stage=lambda doing: None):
        self.stages, self.statements, self.at_stage = [], [], at_stage

    def statement(self, sql):
        self.statements.append(sql)

    def stage(self, doing):
        self.stages.append(doing)
        self.at_stage(doing)


def watched(verb, source, watcher, **options):
    return VERBS[verb].execute(source, VERBS[verb].options.parse(options), watcher)


@on(*SERVERS)
def test_only_the_rows_and_columns_in_use_travel_so_a_narrow_reader_is_enough(site, tmp_path):
    rows = [(1, "a", "N", "x"), (1, "b", "N", "x"), (2, "c", "S", "x")]
    site.load("sales", "basket integer, item text, shop text, secret text", rows)
    reader = site.user("select on sales")
    where = {"postgres": "shop ~ '^N'", "mysql": r"`shop` = 'N' and 'it\'s' <> ''"}[site.system]
    source, watcher = "select * from sales", Watcher()
    options = {"where": where, "labels": "sales", "min_count": 1, "into": "shop", **COLUMNS}
    watched("rules", source, watcher, source_db=reader, db=tmp_path / "w.duckdb", **options).close()
    assert "Reading the query: 2 rows" in watcher.stages
    assert "basket" in str(watcher.statements) and "secret" not in str(watcher.statements)
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        assert len(con.table("shop_rules")) == 2
        assert "s3cr" not in str(con.table("sqlmine_runs").fetchall())
    with pytest.raises(sqlmine.WarehouseError, match=r"(?s)lacks a privilege.*`source_db`"):
        sqlmine.rules("sales", db=reader, **options)


@on(*OTHERS)
def test_the_source_and_its_look_ups_are_from_one_snapshot(site):
    site.load_baskets([["a"]])
    site.load("names", "item text, name text", [("a", "old")])
    if site.system == "sqlite":
        site.sql("pragma journal_mode = wal")

    def rename(doing):
        if doing == "Reading sales: 1 row":
            site.sql("update names set name = 'new'")

    options = {"db": site.db, "labels": "names", "min_count": 1, **COLUMNS}
    with watched("itemsets", "sales", Watcher(rename), **options) as result:
        assert result.items.select("label").fetchall() == [("old",)]
    assert site.value("select name from names") == "new"


def test_rows_go_from_a_file_or_any_database_to_any_other(new_site, tmp_path):
    (tmp_path / "sales.csv").write_text("basket,item,price\n1,a,0.10\n1,b,2.25\n")
    sites = [new_site(system) for system in ("sqlite", "postgres", "mysql", "duckdb", "postgres")]
    options = {"min_count": 1, "into": "shop", **COLUMNS}
    sqlmine.rules(tmp_path / "sales.csv", db=sites[0].db, value="price", **options).close()
    assert sites[0].value("select max(value) from shop_itemsets") == 2.35
    for read, written in zip(sites, sites[1:]):  # noqa: B905, RUF007
        source = "select 1 as basket, item from shop_items"
        sqlmine.rules(source, source_db=read.db, db=written.db, **options).close()
        assert written.value("select count(*) from shop_rules") == 2
    for system in ("mysql", "sqlite"):
        copy = new_site(system)
        sqlmine.export("shop", db=sites[1].db, to=copy.db)
        assert copy.sql("select conviction from shop_rules") == [(None,), (None,)]
        with sqlmine.recommend(
            "shop", [{"basket": 1, "item": "a"}], db=copy.db, **COLUMNS
        ) as result:
            assert result.recommendations.select("item").fetchall() == [("b",)]


@on("postgres", "sqlite")
@pytest.mark.parametrize("autocommit", [False, True])
def test_an_adbc_connection_is_read_and_written_and_stays_usable(site, autocommit):
    name = {"postgres": "postgresql"}.get(site.system, site.system)
    dbapi = pytest.importorskip(f"adbc_driver_{name}.dbapi")
    site.load_baskets([["a"]])
    with dbapi.connect(site.db, autocommit=autocommit) as adbc:
        with adbc.cursor() as cursor:
            cursor.execute("insert into sales values (0, 'b')")
        options = {"db": adbc, "min_count": 1, **COLUMNS}
        assert len(sqlmine.rules("sales", **options).rules) == 2
        assert site.value("select count(*) from sales") == 1 + autocommit
        sqlmine.rules("sales", into="shop", **options).close()
        assert site.value("select count(*) from shop_rules") == 2
        with pytest.raises(sqlmine.InputError, match="nonsense"):
            sqlmine.rules("sales", where="nonsense", into="shop", **options)
        assert len(sqlmine.matches("shop", "sales", db=adbc, patterns="rules").matches) == 2


def test_an_adbc_connection_to_another_system_is_only_read():
    from adbc_driver_duckdb import dbapi

    with dbapi.connect() as adbc:
        with adbc.cursor() as cursor:
            cursor.execute("create table sales as select 1 as basket, unnest(['a', 'b']) as item")
        assert len(sqlmine.rules("Sales", db=adbc, min_count=1, **COLUMNS).rules) == 2
        with pytest.raises(sqlmine.InputError, match="`source_db`"):
            sqlmine.rules("sales", db=adbc, into="shop", **COLUMNS)


@on("sqlite")
def test_a_stream_reads_there_and_keeps_its_state_in_duckdb(site, con):
    site.load("sales", "basket integer, item text, day integer", [(1, "a", 1), (1, "b", 1)])
    options = {"into": "s", "batch": "day", "min_count": 1, **COLUMNS}
    with pytest.raises(sqlmine.InputError, match="keeps its state in DuckDB"):
        sqlmine.stream("sales", db=site.db, **options)
    assert len(sqlmine.stream("sales", source_db=site.db, db=con, **options).rules) == 2


def test_a_sqlite_file_is_known_by_its_content_whatever_its_name(tmp_path):
    for file in (tmp_path / "shop.db", tmp_path / "shop.duckdb"):
        with closing(sqlite3.connect(file, isolation_level=None)) as lite:
            lite.execute("create table sales as select 1 as basket, 'a' as item")
        assert len(sqlmine.itemsets("sales", db=file, min_count=1, **COLUMNS).itemsets) == 1
        with pytest.raises(sqlmine.InputError, match="is a SQLite database"):
            sqlmine.itemsets(file, **COLUMNS)


def test_looking_at_a_duckdb_file_keeps_this_processs_lock_on_it(tmp_path):
    with duckdb.connect(tmp_path / "held.db"):
        sqlmine.itemsets([["a"]], db=tmp_path / "held.db", min_count=1)
        opener = [sys.executable, "-c", "import duckdb; duckdb.connect('held.db')"]
        assert b"lock" in subprocess.run(opener, cwd=tmp_path, capture_output=True).stderr


@pytest.mark.parametrize(
    ("extra", "driver", "db"),
    [
        ("postgres", "adbc_driver_postgresql", "postgresql://127.0.0.1:1/shop"),
        ("mysql", "pymysql", "mysql://127.0.0.1:1/shop"),
    ],
)
def test_a_missing_driver_is_named_with_its_extra(monkeypatch, extra, driver, db):
    monkeypatch.setitem(sys.modules, driver, None)
    monkeypatch.delitem(sys.modules, f"sqlmine.databases.{extra}", raising=False)
    with pytest.raises(sqlmine.InputError, match=rf"{driver}. Run: .*sqlmine\[{extra}\]"):
        sqlmine.rules("sales", db=db, **COLUMNS)


@on("mysql")
def test_the_command_and_a_jobs_file_keep_the_password_to_themselves(site, tmp_path, monkeypatch):
    site.load_baskets([["a", "b"], ["a", "b"], ["it\\'s"]])
    flags = ["--basket", "basket", "--item", "item", "--min-count", "1", "--show-sql"]
    ran = command("rules", "sales", "--db", site.db, *flags, cwd=tmp_path)
    assert f"to mysql://{site.db.rpartition('@')[2]} in" in ran.stderr
    monkeypatch.setenv("SHOP", site.db)
    (tmp_path / "jobs.toml").write_text(r"""db = "${env:SHOP}"
        basket = "basket"
        item = "item"
        [jobs.offers]
        kind = "recommend"
        rules = "pairs"
        source = "select `basket`, item from sales"
        where = "item = ${only}"
        [jobs.pairs]
        kind = "rules"
        source = "sales"
        export = "copy.sqlite"
    """)
    jobs = command("run", "jobs.toml", "--var", "only=it\\'s", cwd=tmp_path)
    assert jobs.returncode == 0, jobs.stderr
    assert site.sql("select distinct basket from offers_recommendations") == [(2,)]
    assert (tmp_path / "copy.sqlite").exists()
    assert "s3cr" not in f"{ran} {jobs} {site.sql('select * from sqlmine_runs')}".replace(
        str(ran.args), ""
    )


@on("postgres")
def test_ctrl_c_cancels_a_slow_query(site):
    def press(sql):
        if '"basket"::integer' in sql:
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()

    watcher, source = Watcher(), "select 1 as basket, 1 as item from pg_sleep(600)"
    watcher.statement = press
    with pytest.raises(KeyboardInterrupt):
        watched("rules", source, watcher, db=site.db, into="shop", **COLUMNS)
    assert site.sql("select status from sqlmine_runs") == [("interrupted",)]
