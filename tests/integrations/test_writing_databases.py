"""Results in another database are whole, whatever goes wrong and whoever is reading."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
import pytest

import sqlmine
from sqlmine.databases.fetch import fetch
from sqlmine.databases.opening import open_store
from sqlmine.engine.quoting import name
from sqlmine.engine.workspace import Workspace
from sqlmine.integrations.loading import columns_for, load
from sqlmine.options.warehouse import WarehouseOptions
from tests import servers
from tests.integrations.databases import OTHERS, SERVERS, Site, on
from tests.integrations.test_reading_databases import Watcher, watched
from tests.processes import fork
from tests.support import COLUMNS, lines, missing

# Run N has N items, and so many rows in each table. The log says which run was the last.
STATE = """select
    (select count(*) from shop_items),
    (select count(*) from shop_itemsets),
    (select item_count from sqlmine_runs where status = 'done' order by finished_at desc limit 1)"""


def mine(db, size, watcher=None, **options):
    """Odd sizes have text for items, and even ones numbers, so that the columns change too."""
    baskets = [[str(item) if size % 2 else item] for item in range(size)]
    options |= {"db": db, "into": "shop", "min_count": 1, **COLUMNS}
    watched("itemsets", lines(baskets), watcher, **options).close()


@contextmanager
def looping_reader(site):
    seen, done = set(), threading.Event()

    def read():
        with closing(site.connect()) as connection:
            while not done.wait(0.002):
                cursor = connection.cursor()
                cursor.execute(STATE)
                seen.update(cursor.fetchall())

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(read)
        try:
            yield seen
        finally:
            done.set()
        reader.result()


@on(*OTHERS)
def test_a_reader_sees_only_whole_results_while_runs_race(site):
    mine(site.db, 2)
    with looping_reader(site) as seen, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda size: mine(site.db, size), [4, 6, 7, 8]))
    assert len(seen) > 2 and all(len(set(state)) == 1 for state in seen)


class Killer(Watcher):
    """Kills its process once it has sent so many statements after the first table's stage."""

    def __init__(self, statements):
        super().__init__()
        self.left = statements

    def statement(self, sql):
        self.left -= any(stage.startswith("Writing shop") for stage in self.stages)
        if self.left == 0:
            pid, delay = os.getpid(), random.random() / 500
            threading.Timer(delay, os.kill, [pid, signal.SIGKILL]).start()


def mine_until_killed(db, size, statements):
    mine(db, size, Killer(statements))
    time.sleep(0.01)


@on(*OTHERS)
def test_a_kill_at_any_step_leaves_whole_results(site):
    counter = Killer(0.5)
    mine(site.db, 2, counter)
    steps = int(-counter.left)
    for number in range(20):
        size = 4 + 2 * number + (number % 3 == 1)
        victim = fork(mine_until_killed, site.db, size, 1 + number * steps // 20)
        victim.join(60)
        assert victim.exitcode in (0, -signal.SIGKILL) and (number > 5 or victim.exitcode)
        assert len(set(site.sql(STATE)[0])) == 1
    mine(site.db, 3)
    assert site.sql(STATE) == [(3, 3, 3)]


@on(*SERVERS)
@pytest.mark.parametrize("stage", ["Reading", "Writing shop_items "])
def test_a_dropped_connection_is_named_and_leaves_the_old_tables(site, stage):
    def drop(doing):
        if doing.startswith(stage) and doing != "Reading the source":
            site.end_sessions()

    mine(site.db, 2)
    site.load("ten", "n integer", [(n,) for n in range(10 if stage == "Reading" else 1)])
    source = "select a.n as basket, repeat('x', 999) as item from ten a" + "".join(
        f", ten {alias}" for alias in "bcdef"
    )
    with pytest.raises(sqlmine.WarehouseError, match=r"connection to \w+ was lost"):
        watched("itemsets", source, Watcher(drop), db=site.db, into="shop", min_count=1, **COLUMNS)
    assert site.sql(STATE) == [(2, 2, 2)]
    assert "was lost" in site.value("select error from sqlmine_runs where status = 'failed'")


def fill_the_disk(db, report):
    """No file may grow from here on."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (Path(db).stat().st_size,) * 2)
    try:
        mine(db, 4000)
    except sqlmine.WarehouseError as error:
        report.write_text(str(error))


@on("sqlite")
def test_a_full_disk_is_named_and_leaves_the_old_tables(site, tmp_path):
    mine(site.db, 2)
    fork(fill_the_disk, site.db, tmp_path / "report").join(60)
    assert "disk under SQLite is full" in (tmp_path / "report").read_text()
    assert site.sql(STATE) == [(2, 2, 2)]


@on("postgres")
def test_a_server_whose_files_cannot_grow_is_named_and_keeps_the_old_tables(site):
    def cap_the_session(doing):
        if doing.startswith("Writing shop_items "):
            ours = "datname = current_database() and state = 'idle in transaction'"
            pid = site.value(f"select pid from pg_stat_activity where {ours}")
            limit = ["prlimit", f"--pid={pid}", "--fsize=65536"]
            subprocess.run(limit, user=servers.USER, check=True)

    if not shutil.which("prlimit"):
        missing("needs util-linux")
    mine(site.db, 2)
    with pytest.raises(sqlmine.WarehouseError, match="disk under PostgreSQL is full"):
        mine(site.db, 4000, Watcher(cap_the_session))
    assert site.sql(STATE) == [(2, 2, 2)]


def test_a_full_mysql_tablespace_is_named_and_keeps_the_old_tables(mysql_server):
    one_small_file = ["--innodb-file-per-table=0", "--innodb-data-file-path=ibdata1:12M"]
    with servers.mysql(one_small_file) as address:
        Site("mysql", f"{address}/").sql("create database shop")
        site = Site("mysql", f"{address}/shop")
        mine(site.db, 3)
        source = "select range as basket, range || repeat('x', 5000) as item from range(3000)"
        with duckdb.connect() as con, pytest.raises(sqlmine.WarehouseError, match="disk under"):
            sqlmine.itemsets(source, source_db=con, db=site.db, into="shop", min_count=1, **COLUMNS)
        assert site.sql(STATE) == [(3, 3, 3)]


@on("postgres")
@pytest.mark.parametrize(
    "tables", [("shop_items", "shop_itemsets"), ("shop_itemsets", "shop_items")]
)
def test_a_change_of_columns_deadlocks_no_reader(site, tables):
    mine(site.db, 2)
    with ThreadPoolExecutor(1) as pool, site.connect() as reader:
        reader.execute(f"begin; set deadlock_timeout = 10; table {tables[0]}")
        run = pool.submit(mine, site.db, 3)
        waiting = "select count(*) from pg_locks where not granted"
        while not run.done() and not site.value(waiting):
            time.sleep(0.05)
        assert len(reader.execute(f"table {tables[1]}").fetchall()) == 2
    run.result()
    assert site.sql(STATE) == [(3, 3, 3)]


@on(*OTHERS)
def test_a_lock_is_waited_for_only_as_long_as_asked(site):
    mine(site.db, 2)
    with closing(site.connect()) as other:
        other.cursor().execute("begin")
        other.cursor().execute("update shop_items set count = 9")
        with pytest.raises(sqlmine.WarehouseError, match=r"kept the tables locked"):
            mine(site.db, 4, wait=0)
    assert site.sql(STATE) == [(2, 2, 2)]


@on(*SERVERS)
def test_a_wrong_password_or_a_missing_privilege_is_named(site):
    site.load_baskets([["a"]])
    site.load("other", "n integer", [])
    for password in ("hush", "hush@hush", "hush hush", "hush/hush"):
        wrong = f"{site.db.partition('//')[0]}//miner:{password}@{site.db.rpartition('@')[2]}"
        with pytest.raises(sqlmine.SqlmineError, match="password") as raised:
            sqlmine.rules("sales", db=wrong, into="shop", **COLUMNS)
        assert "hush" not in "".join(traceback.format_exception(raised.value))
    with pytest.raises(sqlmine.WarehouseError, match=r"lacks a privilege\.\n(?!.*COPY)"):
        sqlmine.rules("select * from sales", db=site.user("select on other"), **COLUMNS)


@on(*OTHERS)
def test_a_foreign_key_to_a_result_is_refused_and_its_rows_stay(site, new_site, con):
    mine(site.db, 2)
    mine(con, 3)
    kind = {"postgres": "uuid", "mysql": "char(36) collate utf8mb4_nopad_bin"}.get(site.system, "")
    key = "foreign key (id) references shop_itemsets (itemset_id) on delete cascade"
    site.sql(
        "create unique index ids on shop_itemsets (itemset_id)",
        f"create table notes (id {kind}, {key})",
        "insert into notes select itemset_id from shop_itemsets",
    )
    for write in partial(mine, site.db, 4), partial(sqlmine.export, "shop", db=con, to=site.db):
        with pytest.raises(sqlmine.InputError, match=r"notes has a foreign key.*Drop the key"):
            write()
    assert site.sql(STATE) == [(2, 2, 2)]
    notes = "notes"
    if site.system == "mysql":  # This user cannot see the key.
        notes = f"{urlsplit(new_site('mysql').db).path[1:]}.notes"
        site.sql(f"rename table notes to {notes}")
        other = site.user("all on *")
        for size in 4, 5, 6:
            mine(other, size)
    assert site.value(f"select count(*) from {notes}") == 2


@on(*OTHERS)
def test_an_export_never_replaces_its_original(site, new_site):
    sqlmine.rules([["a", "b"], ["c"]], db=site.db, into="shop", min_count=1).close()
    copy = new_site("sqlite").db
    for db in site.db, copy:
        sqlmine.export("shop", db=db, to=copy)
        with pytest.raises(sqlmine.InputError, match="is the original"):
            sqlmine.export("shop", db=db, to=site.db)
    assert site.value("select count(*) from shop_rules where conviction > 1e300") == 2


@on("postgres")
def test_a_publication_and_a_role_that_is_not_the_owner(site, con):
    mine(site.db, 2)
    site.sql("alter table shop_items replica identity default")  # As earlier exports left it.
    site.sql("create publication everything for all tables")
    mine(site.db, 4)
    other = site.user("all on all tables in schema public")
    mine(other, 6)
    mine(con, 8)
    sqlmine.export("shop", db=con, to=other)
    assert site.sql(STATE) == [(8, 8, 8)]
    assert sqlmine.export("shop", db=other, to=site.folder).popitem()[1] == 8

    mine(con, 10)  # A role with no right to the log still exports.
    sqlmine.export("shop", db=con, to=site.user("all on shop_items, shop_itemsets"))
    assert site.sql(STATE) == [(10, 10, 8)]


@on("postgres")
def test_an_export_from_before_the_log_was_kept_there_is_read_and_replaced(site, con):
    mine(con, 2)
    sqlmine.export("shop", db=con, to=site.db)
    site.sql("drop table sqlmine_runs, sqlmine_levels, sqlmine_tables")
    assert set(sqlmine.export("shop", db=site.db, to=site.folder).values()) == {2}
    mine(site.db, 4)
    assert site.sql(STATE) == [(4, 4, 4)]


@on("postgres")
def test_the_manuals_dbt_project_reads_the_rule_tables(site, tmp_path):
    dbt = Path(sys.executable).with_name("dbt")
    if not list(dbt.parents[1].glob("lib/*/site-packages/dbt/adapters/postgres")):
        missing("needs dbt-postgres")
    page = (Path(__file__).parents[2] / "docs/databases.md").read_text("utf-8")
    for block in page.split("## dbt-postgres")[1].split("\n## ")[0].split("```")[1::2]:
        language, first, text = block.split("\n", 2)
        if language != "sh":
            (file := tmp_path / first.split()[1]).parent.mkdir(exist_ok=True)
            file.write_text(text)
    site.load_baskets([["tea", "milk"], ["tea", "milk"], ["jam"]])
    options = {"into": "analytics.cross_sell", "min_count": 1, **COLUMNS}
    sqlmine.rules("sales", db=site.db, **options).close()
    at = urlsplit(site.db)
    login = {"PGHOST": at.hostname, "PGPORT": str(at.port), "PGUSER": "miner"}
    login |= {"PGPASSWORD": site.password, "PGDATABASE": at.path[1:], "DO_NOT_TRACK": "1"}
    ran = subprocess.run([dbt, "build"], cwd=tmp_path, env=os.environ | login, capture_output=True)
    assert ran.returncode == 0, ran.stdout.decode()
    assert sorted(site.sql("select product, offer from marts.offers")) == [
        ("milk", "tea"),
        ("tea", "milk"),
    ]
    sqlmine.rules("select basket, upper(item) as item from sales", db=site.db, **options).close()
    assert site.value("select min(product) from marts.offers") == "MILK"


@on(*OTHERS)
def test_values_of_any_type_come_back_as_they_were(site, con):
    values = [
        f"{2**100}::hugeint",
        f"{2**64 - 1}::ubigint",
        "1234567890123456789.25::decimal(30, 2)",
        "0.1::float",
        "'-inf'::double",
        "true",
        "date '0001-02-03'",
        "timestamptz '2024-02-29 01:02:03.456+02'",
        "timestamp_ns '2024-02-29 01:02:03.123456789'",
        "time '01:02:03.5'",
        "interval '1 year 2 days 3 hours'",
        "md5('a')::uuid",
        r"'\x00\xFF'::blob",
        r"""'a"b\c, ''d'' NULL 🍞'""",
        "'y'::enum('x', 'y')",
    ]
    columns = [f"{value} as v{n}, [{value}, null] as l{n}" for n, value in enumerate(values)]
    work = Workspace(WarehouseOptions(db=con))
    con.execute(f"create table every as select {', '.join(columns)}")
    store = open_store(site.db, "db")
    with work, store.transaction(writing=True):
        types, table = work.columns(name("every")), name("every")
        store.create(table, columns_for(store, types, {}), "")
        load(work, store, table, types, table)
        back = fetch(work, store, "select * from every", "every", types)
        assert work.columns(back) == types
        differs = ", ".join(f"a.{column} is distinct from b.{column}" for column in types)
        (found,) = con.sql(f"select {differs} from every a, {back} b").fetchall()
    assert [types[column] for column, flag in zip(types, found, strict=True) if flag] == []
