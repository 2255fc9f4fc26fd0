import random
import re
import time

import duckdb
import pytest

import sqlmine
from tests.processes import fork
from tests.support import random_baskets, store

JOBS = """
db = "w.duckdb"

[jobs.x]
kind = "rules"
source = "${table}"
basket = "basket"
item = "item"
min_count = 2
max_size = 2
algorithm = "apriori"
"""
OTHER = {"old": "new", "new": "old"}
KINDS = ("items", "itemsets", "rules", "top_rules", "rule_items")


def published(folder):
    """The source of the last finished run, and the rows. Every table must be of that run."""
    with duckdb.connect(folder / "w.duckdb", read_only=True) as con:
        done = "from sqlmine_runs where status = 'done' order by finished_at desc limit 1"
        ((run_id, source),) = con.sql(f"select run_id::varchar, source {done}").fetchall()
        marks = con.sql("""
            select comment from duckdb_tables() where table_name like 'x%'
            union all select comment from duckdb_views() where view_name like 'x%'
        """).fetchall()
        assert [re.search(r"sqlmine run (\S+)", mark)[1] for (mark,) in marks] == [run_id] * 6
        current = con.sql("select rule_id from x_changes where status <> 'dropped' order by all")
        assert current.fetchall() == con.sql("select rule_id from x_rules order by all").fetchall()
        return source, [con.sql(f"from x_{kind} order by all").fetchall() for kind in KINDS]


@pytest.mark.slow
def test_a_killed_run_leaves_one_runs_tables_and_the_next_succeeds(tmp_path):
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        store(con, random_baskets(1, 200, 20, 5, bundles=3), "old")
        store(con, random_baskets(2, 200, 20, 5, bundles=3), "new")
    file = tmp_path / "jobs.toml"
    file.write_text(JOBS)

    def mine(table, kill_after):
        # The imports are done, so the kills land in the run itself.
        process = fork(sqlmine.run, file, vars={"table": table})
        began = time.monotonic()
        process.join(kill_after)
        process.kill()
        process.join()
        return process.exitcode, time.monotonic() - began

    whole = {}
    for table in OTHER:
        status, span = mine(table, 120)
        assert status == 0
        source, whole[table] = published(tmp_path)
        assert source == table
    assert whole["old"] != whole["new"]

    draw, kills = random.Random(1), 0
    while kills < 50:
        # Each run starts from what the last one left, and would replace every table.
        wanted = OTHER[source]
        # Weighted towards the end, where the tables are swapped.
        status, seconds = mine(wanted, draw.triangular(0, span, span))
        source, rows = published(tmp_path)
        assert rows == whole[source]
        assert status == -9 or (status, source) == (0, wanted)
        kills += status == -9
        span = seconds if status == 0 else span * 1.02  # The machine may have become busier.
    assert mine(OTHER[source], 120)[0] == 0
    assert published(tmp_path) == (OTHER[source], whole[OTHER[source]])
