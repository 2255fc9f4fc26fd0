"""A limit on the size of files stands in for a full disk, which only root can mount."""

import resource
import tempfile
from contextlib import contextmanager

import duckdb
import pytest

import sqlmine
from tests.reliability.support import NEW, OLD, files, mine, rows_of, state
from tests.support import COLUMNS

pytestmark = pytest.mark.parallel
SPILLS = "select hash(i)::varchar as basket, i % 5 as item from range(3000000) as t(i)"


@contextmanager
def fails_past(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(sqlmine.WarehouseError, match=r"disk .*is full\. Free some space"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.fixture
def db(tmp_path):
    """It holds an earlier run, whose tables must be there afterwards, with no other file."""
    path = tmp_path / "w.duckdb"
    mine(path, OLD, "itemsets")
    yield path
    with duckdb.connect(path) as con:
        assert state(con)["rows"] == rows_of(OLD, verb="itemsets")
    assert files(tmp_path) == {"w.duckdb"}


def test_a_database_that_could_not_be_made_can_be_made_later(tmp_path):
    with fails_past(5000):
        mine(tmp_path / "w.duckdb", OLD)
    assert mine(tmp_path / "w.duckdb", OLD).status == "done"


@pytest.mark.parametrize(
    ("basket", "size"), [("abcdefghij", 20_000), ("abcdefghijklmnopq", 2**21)], ids=["log", "file"]
)
def test_the_database_fills(db, basket, size):
    with fails_past(size):
        mine(db, [basket], "itemsets")


def test_spill_files_fill_the_disk(db):
    with fails_past(2**21):
        sqlmine.itemsets(SPILLS, **COLUMNS, db=db, into="x", memory_limit="40MB", threads=1)


def test_duckdb_refuses_to_spill_past_the_free_space(db):
    with duckdb.connect(db) as con:
        con.execute("set memory_limit = '40MB'; set threads = 1")
        con.execute("set max_temp_directory_size = '1MB'")
        before = state(con)
        with pytest.raises(sqlmine.WarehouseError, match="spills to is full"):
            sqlmine.itemsets(SPILLS, **COLUMNS, db=con, into="x")
        assert state(con) == before
        assert con.sql("from duckdb_temporary_files() where size > 0").fetchall() == []


def test_the_copy_of_a_text_file_fills_the_disk(db, tmp_path_factory, monkeypatch):
    source = tmp_path_factory.mktemp("source") / "a.csv"
    source.write_text("basket,item\n" + "1,a\n" * 10_000)
    monkeypatch.setattr(tempfile, "tempdir", str(db.parent))
    with fails_past(20_000):
        sqlmine.itemsets(source, **COLUMNS, db=db, into="x", encoding="cp1252")


@pytest.mark.parametrize(
    "write",
    [
        lambda con, folder: sqlmine.export("x", db=con, to=folder),
        lambda con, folder: sqlmine.export("x", db=con, to=folder, format="csv"),
        lambda con, folder: sqlmine.report("x", db=con, output=folder / "x.html"),
    ],
    ids=["parquet", "csv", "report"],
)
def test_an_export_or_a_report_keeps_its_old_files(con, tmp_path, write):
    mine(con, OLD, "itemsets")
    write(con, tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    mine(con, NEW, "itemsets")
    with fails_past(300):
        write(con, tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
