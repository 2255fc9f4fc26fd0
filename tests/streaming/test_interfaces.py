"""The command and dbt. test_state.py runs a jobs file."""

import importlib.util
import shutil
from pathlib import Path

import duckdb
import pytest

from tests.processes import python
from tests.streaming.support import stream
from tests.support import command, missing

PROJECT = {
    "dbt_project.yml": "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}",
    "profiles.yml": "shop: {target: local, outputs: {local: {type: duckdb, path: w.duckdb}}}",
    "models/s.sql": """
        {{ config(materialized='sqlmine', kind='stream', batch='day', last=2, basket='basket',
            item='item', min_count=1) }}
        select 3::bigint as day, 1 as basket, unnest(['e', 'f']) as item
    """,
}


def test_the_command_prints_the_rules_whether_or_not_they_changed(tmp_path):
    (tmp_path / "sales.csv").write_text("day,order,item\n1,1,tea\n1,1,milk\n2,1,tea\n")
    line = "stream sales.csv --batch day --basket order --item item --min-count 1 --format csv"
    first, again = (command(*line.split(), "--into", "s", cwd=tmp_path) for _ in range(2))
    assert (first.returncode, again.returncode) == (0, 0)
    assert len(first.stdout.splitlines()) == 3
    assert again.stdout == first.stdout
    assert "N = 2 baskets" in first.stderr
    assert "Batches: 2 in the result; 2 new" in first.stderr
    assert "Nothing has changed" in again.stderr
    assert "Wrote" in first.stderr
    assert "Wrote" not in again.stderr


@pytest.mark.parametrize("source", ["day1.csv", "days/*.csv", "select * from 'day1.csv'"])
def test_a_file_does_not_name_the_stream(tmp_path, source):
    options = ["--batch", "day", "--basket", "order", "--item", "item"]
    ran = command("stream", source, *options, cwd=tmp_path)
    assert (ran.returncode, "Give --into" in ran.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_dbt_model_goes_on_from_the_stored_batches(tmp_path, monkeypatch):
    if not importlib.util.find_spec("dbt_common"):
        missing("needs dbt: pip install 'sqlmine[dbt]'")
    shutil.copytree(Path(__file__).parents[2] / "dbt_sqlmine", tmp_path / "dbt_packages/sqlmine")
    (tmp_path / "models").mkdir()
    for path, text in PROJECT.items():
        (tmp_path / path).write_text(text)
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        stream(con, {1: [["a", "b"]], 2: [["c", "d"]]}, min_count=1)
    monkeypatch.setenv("DO_NOT_TRACK", "1")
    ran = python("from dbt.cli.main import cli; cli()", "run", "--full-refresh", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        assert sorted(con.sql("select antecedent_label from s").fetchall()) == list(zip("cdef"))
        dropped = con.sql("select antecedent_label from s_changes where status = 'dropped'")
        assert sorted(dropped.fetchall()) == list(zip("ab"))
