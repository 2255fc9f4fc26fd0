"""Starting and stopping Spark, and what goes wrong before it starts."""

import socket
import sys

import duckdb
import pytest

import sqlmine
from sqlmine.cluster import session
from tests.cluster.support import needs_spark
from tests.support import command, store

BASKETS = [["milk", "tea"], ["milk", "tea"], ["milk"], ["jam"]]


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    with pytest.raises(sqlmine.SqlmineError, match=r"pip install 'sqlmine\[spark\]'"):
        sqlmine.itemsets(BASKETS, spark="local[1]")


def test_missing_java_says_how_to_install_it(monkeypatch, tmp_path):
    needs_spark()
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(sqlmine.SqlmineError, match=r"no java in JAVA_HOME\. Spark needs Java 17"):
        sqlmine.itemsets(BASKETS, spark="local[1]")


def test_a_bad_address_is_refused_without_starting_spark():
    needs_spark()
    with pytest.raises(sqlmine.InputError, match="is not a master's address"):
        sqlmine.itemsets(BASKETS, spark="master:7077")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(sqlmine.InputError, match="No Spark master answers"):
            sqlmine.itemsets(BASKETS, spark=f"spark://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_master_that_never_replies_is_given_up_and_java_is_stopped():
    needs_spark()
    from pyspark import SparkContext

    with socket.create_server(("127.0.0.1", 0)) as mute:
        master = f"spark://127.0.0.1:{mute.getsockname()[1]}"
        with pytest.raises(sqlmine.SqlmineError, match="gave no executor within 1 s"):
            session.session_at(master, patience=1).__enter__()
    assert SparkContext._gateway is None
    assert SparkContext._active_spark_context is None


@pytest.mark.parametrize("master", ["spark://ann:hunter2@localhost:1", "yarn;token=hunter2"])
def test_a_password_reaches_no_message_or_log(master, tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        store(con, BASKETS)
    options = ["--db", "shop.duckdb", "--basket", "basket", "--item", "item"]
    ran = command("rules", "lines", *options, "--spark", master, cwd=tmp_path)
    assert ran.returncode == 2
    assert "spark-defaults.conf" in ran.stderr
    assert "hunter2" not in ran.stdout + ran.stderr
    assert b"hunter2" not in (tmp_path / "shop.duckdb").read_bytes()
