import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

import sqlmine
from sqlmine.engine import locks
from sqlmine.engine.observer import Observer
from sqlmine.verbs import VERBS
from tests.support import COLUMNS, command, store

HOLD = (
    "import duckdb, sys; con = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == 'reading');"
    "print(flush=True); sys.stdin.read()"
)


@pytest.fixture
def source(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        store(con, ["ab", "ab"])
    return tmp_path / "shop.duckdb"


@contextmanager
def held(path, mode):
    """Another process has the file open until its input closes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, path, mode], **pipes) as process:
        process.stdout.readline()
        yield process


def databases(con):
    return con.sql("show databases").fetchall()


@pytest.mark.parametrize("option", ["db", "attach"])
def test_a_run_waits_for_the_lock_and_names_a_holder_that_stays(source, option):
    with held(source, "writing") as holder:
        with pytest.raises(sqlmine.WarehouseError, match=f"PID {holder.pid}"):
            sqlmine.rules("shop.lines", **COLUMNS, **{option: source}, wait=0)

        class ReleaseOnceWaiting(Observer):
            def stage(self, doing):
                if f"PID {holder.pid}" in doing:
                    holder.stdin.close()

        options = VERBS["rules"].options.parse({**COLUMNS, option: source})
        with VERBS["rules"].execute("shop.lines", options, ReleaseOnceWaiting()) as result:
            assert result.run.row_counts["rules"] == 2


def test_a_reader_gets_advice_that_fits_reading(source):
    with held(source, "writing"), pytest.raises(sqlmine.WarehouseError) as error:
        sqlmine.export("shop", db=source, to=source.parent, wait=0)
    assert "open for writing" in str(error.value)
    assert "`attach`" not in str(error.value)


def test_the_source_may_be_a_read_only_file_that_a_dashboard_holds(source):
    before = source.read_bytes()
    source.chmod(0o444)
    flags = "--basket basket --item item --attach shop.duckdb --db out.duckdb"
    with held(source, "reading"):
        ran = command("rules", "shop.lines", *flags.split(), cwd=source.parent)
    assert ran.returncode == 0, ran.stderr
    assert source.read_bytes() == before
    with duckdb.connect(source.parent / "out.duckdb") as con:
        assert con.sql("select count(*) from lines_rules").fetchall() == [(2,)]


def test_a_borrowed_connection_keeps_its_own_databases(con, source):
    sqlmine.itemsets("shop.lines", **COLUMNS, db=con, attach=source)
    with pytest.raises(sqlmine.WarehouseError, match="read-only"):
        sqlmine.itemsets("shop.lines", **COLUMNS, db=con, attach=source, into="shop.x")
    assert databases(con) == [("memory",)]
    con.begin()
    with pytest.raises(sqlmine.InputError, match="inside a transaction"):
        sqlmine.itemsets("shop.lines", **COLUMNS, db=con, attach=source)
    con.execute(f"commit; attach '{source}'")
    sqlmine.itemsets("shop.lines", **COLUMNS, db=con, attach=source)
    assert databases(con) == [("memory",), ("shop",)]


@pytest.mark.parametrize(
    ("file", "message"),
    [("none.duckdb", "not a file"), ("a.csv", "Cannot `attach`"), ("memory.db", "is called")],
)
def test_what_cannot_be_attached_is_refused(tmp_path, file, message):
    for name in ("a.csv", "memory.db"):
        (tmp_path / name).write_text("basket,item\n1,a\n")
    with pytest.raises(sqlmine.InputError, match=message):
        sqlmine.rules("select 1 as basket, 1 as item", **COLUMNS, attach=tmp_path / file)


def test_by_default_another_program_gets_ten_seconds(source, monkeypatch):
    clock = iter([0, 9, 10])
    monkeypatch.setattr(locks, "monotonic", lambda: next(clock))
    with held(source, "reading"), pytest.raises(sqlmine.WarehouseError, match="waited 10 s"):
        sqlmine.rules("lines", **COLUMNS, db=source)
