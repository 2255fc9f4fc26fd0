"""Ctrl-C before one statement after another, through every stage of a run."""

import signal
import tempfile
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.engine.observer import Observer
from sqlmine.verbs import VERBS
from tests.reliability.support import NEW, OLD, files, mine, state
from tests.support import COLUMNS, lines, objects

pytestmark = pytest.mark.parallel


class CtrlC(Observer):
    """Pressed before the statement of this number, and every later one."""

    def __init__(self, at=None):
        self.at, self.statements, self.stages = at, [], []

    def stage(self, doing):
        self.stages.append(len(self.statements))

    def statement(self, sql):
        self.statements.append(sql)
        if self.at is not None and len(self.statements) > self.at and "rollback" not in sql:
            signal.raise_signal(signal.SIGINT)

    def moments(self):
        """Around the start of each stage, every tenth statement, and the first and last few."""
        count = len(self.statements)
        starts = [at + after for at in self.stages for after in (0, 2)]
        return sorted({*starts, *range(0, count, 10), *range(7), *range(count - 6, count)})


@pytest.mark.parametrize("way", ["path", "borrowed", "temporary"])
def test_an_interrupted_run_leaves_one_runs_tables_and_nothing_else(tmp_path, monkeypatch, way):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    duckdb.connect(tmp_path / "other.duckdb").close()
    source, path, verb = tmp_path / "a.csv", tmp_path / "w.duckdb", VERBS["itemsets"]
    source.write_text("basket,item\n1,x\n1,y\n2,x\n")
    con = duckdb.connect(path)
    given = {
        "db": path if way == "path" else con,
        "into": None if way == "temporary" else "x",
        "attach": tmp_path / "other.duckdb",
        "encoding": "cp1252",
        "labels": {"x": "An x"},
        "threads": 1,
        "memory_limit": "300MB",
        "algorithm": "apriori",
    }
    options, whole = verb.options.parse(COLUMNS | given), CtrlC()
    mine(con, OLD, "itemsets")
    old = state(con)
    verb.execute(source, options, whole).close()
    new = state(con)
    mine(con, OLD, "itemsets")
    commit = max(at for at, sql in enumerate(whole.statements) if sql.startswith("commit"))
    for at in whole.moments():
        with pytest.raises(KeyboardInterrupt):
            verb.execute(source, options, CtrlC(at))
        assert state(con) == (old if at <= commit else new), whole.statements[at]
        assert files(tmp_path) == {"a.csv", "other.duckdb", "w.duckdb"}
    assert (
        con.sql("select run_id from sqlmine_runs group by all having count(*) > 1").fetchall() == []
    )
    statuses = {status for (status,) in con.sql("select status from sqlmine_runs").fetchall()}
    assert statuses == ({"done"} if way == "temporary" else {"done", "interrupted"})


def test_half_a_swap_cannot_be_committed_by_the_caller(con):
    mine(con, OLD)
    old, verb = state(con), VERBS["rules"]

    class BeforeTheRules(Observer):
        def statement(self, sql):
            if sql.startswith('create or replace table "memory"."main"."x_rules"'):
                raise KeyboardInterrupt

    con.begin()
    options = verb.options.parse({**COLUMNS, "db": con, "into": "x"})
    with pytest.raises(KeyboardInterrupt):
        verb.execute(lines(NEW), options, BeforeTheRules())
    con.commit()
    assert state(con) == old


def test_an_interrupted_export_replaces_every_file_or_none(con, tmp_path, monkeypatch):
    mine(con, OLD, "itemsets")
    rename = Path.replace

    def press_and_rename(part, file):
        signal.raise_signal(signal.SIGINT)
        rename(part, file)

    monkeypatch.setattr(Path, "replace", press_and_rename)
    with pytest.raises(KeyboardInterrupt):
        sqlmine.export("x", db=con, to=tmp_path)
    assert files(tmp_path) == {f"{table}.parquet" for table in objects(con) if table[0] == "x"}
