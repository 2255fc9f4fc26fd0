"""Forked processes, and threads that outlive the main one. Each case needs a new interpreter."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.parallel
FORKING = """
import os, duckdb

def child(db):
    if os.fork():
        return os.wait()
    import sqlmine
    try:
        sqlmine.itemsets([["a"]], db=db, into="child", min_count=1).close()
        print("written", flush=True)
    except sqlmine.WarehouseError as error:
        print("refused" if "before forking" in str(error) else error, flush=True)
    finally:
        os._exit(0)

con = duckdb.connect("w.duckdb")
child("w.duckdb")
import sqlmine
sqlmine.itemsets([["a"]], db="w.duckdb", into="parent", min_count=1).close()
child("w.duckdb")
child(con)
con.close()
child("w.duckdb")
print(duckdb.connect("w.duckdb").sql("select name from sqlmine_runs order by 1").fetchall())
"""
OUTLIVING = """
import threading, sqlmine
{}

def late():
    threading.main_thread().join()
    try:
        sqlmine.itemsets([["a"]])
    except sqlmine.SqlmineError as error:
        print(error)

threading.Thread(target=late).start()
"""


def printed(script, folder):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=60)


def test_a_fork_is_refused_the_database_that_its_parent_had_open(tmp_path):
    outcomes = printed(FORKING, tmp_path).splitlines()
    assert outcomes == ["refused", "refused", "refused", "written", "[('child',), ('parent',)]"]


@pytest.mark.parametrize("loaded", ["", "sqlmine.itemsets"])
def test_a_thread_that_outlives_the_main_one_is_told_to_be_joined(tmp_path, loaded):
    assert "Call join()" in printed(OUTLIVING.format(loaded), tmp_path)
