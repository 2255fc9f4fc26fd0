"""Databases and addresses that DuckDB reaches through an extension, which sqlmine never fetches."""

import os
import subprocess
import sys

import duckdb
import pytest

import sqlmine
from tests.support import missing

IN_OTHER_CATALOGS = """
import pathlib, sys, duckdb, sqlmine

con = duckdb.connect(config={"autoinstall_known_extensions": False})
for extension in pathlib.Path(sys.argv[1]).rglob("*.duckdb_extension"):
    con.load_extension(str(extension))
con.execute("attach 'ducklake:lake.ducklake' as lake; attach 'shop.sqlite' as shop (type sqlite)")
for catalog in ("lake", "shop"):
    con.execute(f"use {catalog}; create table lines as select 1 as b, unnest(['tea', 'jam']) as i")
    options = dict(db=con, basket="b", item="i", min_count=1)
    print(len(sqlmine.rules("lines", **options).rules))
    sqlmine.rules("lines", into=f"memory.{catalog}", **options)
    print(len(sqlmine.export(f"memory.{catalog}", db=con, to="out")) > 3)
    for into in ("x", f"{catalog}.x"):
        try:
            sqlmine.rules("select error('It was read.')", into=into, **options)
        except sqlmine.InputError as error:
            print(str(error).partition(",")[0])
    print(con.sql(f"show tables from {catalog}").fetchall())
"""


@pytest.fixture
def no_extensions(tmp_path, monkeypatch):
    """None is installed, and a fault could fetch none: DuckDB is told of no server."""
    monkeypatch.chdir(tmp_path)
    connect = duckdb.connect

    def confined(*arguments, config=None, **options):
        own = {"extension_directory": "here", "autoinstall_extension_repository": "nowhere"}
        own["custom_extension_repository"] = "nowhere"
        return connect(*arguments, config=(config or {}) | own, **options)

    monkeypatch.setattr(duckdb, "connect", confined)


@pytest.mark.parametrize("address", ["s3://lake/a.parquet", "https://127.0.0.1:1/a.csv"])
def test_a_select_of_an_address_installs_no_extension(no_extensions, address):
    with duckdb.connect("shop.duckdb") as con:
        with pytest.raises(sqlmine.InputError, match="extension httpfs, and sqlmine downloads no"):
            sqlmine.itemsets(f"select * from '{address}'", db="shop.duckdb")
        assert con.sql("select current_setting('autoinstall_known_extensions')").fetchall()[0][0]


def test_motherduck_is_passed_to_duckdb(no_extensions, tmp_path):
    db = "md:shop?motherduck_token=hunter2"
    (tmp_path / "jobs.toml").write_text(f'db = "{db}"\njobs.x = {{kind="rules", source="lines"}}')
    for attempt in (
        lambda: sqlmine.rules("lines", db=db),
        lambda: sqlmine.export("x", db=db, to="out"),
        lambda: sqlmine.run("jobs.toml"),
    ):
        with pytest.raises(sqlmine.SqlmineError, match="needs DuckDB's extension motherd") as error:
            attempt()
        assert "hunter2" not in str(error.value)
    assert not list(tmp_path.glob("md*"))


@pytest.mark.slow
def test_ducklake_and_sqlite_are_sources_and_are_refused_as_into(tmp_path):
    if not (folder := os.environ.get("SQLMINE_DUCKLAKE")):
        missing("needs DuckDB 1.5.5 and its extensions: set SQLMINE_DUCKLAKE (see .ci/run)")
    paths = os.pathsep.join([folder, os.path.dirname(sqlmine.__path__[0])])  # noqa: PTH120
    line = [sys.executable, "-c", IN_OTHER_CATALOGS, folder]
    env = os.environ | {"PYTHONPATH": paths}
    ran = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert ran.stdout.splitlines() == [
        said
        for catalog, system in [("lake", "ducklake"), ("shop", "sqlite")]
        for said in (
            "2",
            "True",
            f'`into` "x" is in the {system} catalog "{catalog}"',
            f'`into` "{catalog}.x" is in the {system} catalog "{catalog}"',
            "[('lines',)]",
        )
    ], ran.stderr
