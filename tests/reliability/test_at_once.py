"""Two runs on one database, from threads and from processes."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import sqlmine
from sqlmine.engine import locks
from sqlmine.engine.observer import Observer
from sqlmine.verbs import VERBS
from tests.reliability.support import NEW, OLD, files, mine, rows_of, state
from tests.support import COLUMNS, lines, store

pytestmark = pytest.mark.parallel
LIMITS = [{"threads": 1, "memory_limit": "300MB"}, {"threads": 3, "memory_limit": "400MB"}, {}]


def at_once(*actions):
    with ThreadPoolExecutor(len(actions)) as pool:
        return [running.result() for running in [pool.submit(each) for each in actions]]


@pytest.mark.parametrize("way", ["path", "cursor", "shared"])
def test_threads_get_their_own_results_and_leave_the_settings(tmp_path, way):
    path = tmp_path / "w.duckdb"
    with duckdb.connect(path) as con:
        before = state(con)
        db = {"path": lambda: path, "cursor": con.cursor, "shared": lambda: con}[way]
        jobs = zip([OLD, NEW, NEW], "xxy", LIMITS, strict=True)
        at_once(*(lambda b=b, i=i, o=o: mine(db(), b, "itemsets", into=i, **o) for b, i, o in jobs))
        after = state(con)
        assert con.sql("select status from sqlmine_runs").fetchall() == [("done",)] * 3
    other = rows_of(NEW, verb="itemsets", into="y")
    assert after in [before | {"rows": rows_of(b, verb="itemsets") | other} for b in (OLD, NEW)]
    assert files(tmp_path) == {"w.duckdb"}


def test_threads_may_create_one_file_and_attach_another(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        store(con, OLD)

    def count(db, into):
        options = {"db": db, "into": into, "attach": tmp_path / "shop.duckdb"}
        with sqlmine.itemsets("shop.lines", **COLUMNS, **options) as result:
            return result.run.basket_count

    assert at_once(*(lambda i=i: count(tmp_path / "w.duckdb", i) for i in "xyz")) == [3] * 3
    with duckdb.connect() as con:
        assert at_once(*(lambda i=i: count(con.cursor(), i) for i in "xyz")) == [3] * 3


def test_an_export_and_a_run_take_turns_on_one_file(tmp_path):
    path = tmp_path / "w.duckdb"
    mine(path, OLD, "itemsets")
    written, _ = at_once(
        lambda: sqlmine.export("x", db=path, to=tmp_path), lambda: mine(path, NEW, "itemsets")
    )
    assert sorted(written.values()) in ([3, 4], [3, 7])


def test_databases_in_memory_spill_to_folders_of_their_own():
    results = [sqlmine.itemsets([[item]]) for item in "ab"]
    query = "select current_setting('temp_directory')"
    assert (
        results[0].connection.sql(query).fetchall() != results[1].connection.sql(query).fetchall()
    )


PAUSED_RUN = """
import sys, sqlmine
from sqlmine.engine.observer import Observer

class Pause(Observer):
    def stage(self, doing):
        if doing.startswith("Writing"):
            print(flush=True)
            sys.stdin.read()

verb = sqlmine.VERBS["itemsets"]
options = verb.options.parse({"basket": "b", "item": "i", "db": sys.argv[1], "into": "first"})
verb.execute("select 1 as b, 1 as i", options, Pause()).close()
"""


def test_a_process_waits_for_another_run_far_longer_than_for_a_dashboard(tmp_path, monkeypatch):
    path, pipes = tmp_path / "w.duckdb", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PAUSED_RUN, path], **pipes) as first:
        first.stdout.readline()
        with pytest.raises(sqlmine.WarehouseError, match=f"the sqlmine run in .*PID {first.pid}"):
            mine(path, OLD, wait=0)

        class ReleaseLate(Observer):
            """Lets a minute pass at each try, up to the third."""

            tries = 0

            def stage(self, doing):
                self.tries += doing.startswith("Waiting")
                if self.tries == 3:
                    first.stdin.close()
                    first.wait()

        observer, verb = ReleaseLate(), VERBS["itemsets"]
        monkeypatch.setattr(locks, "monotonic", lambda: 60 * observer.tries)
        options = verb.options.parse({**COLUMNS, "db": path, "into": "second"})
        with verb.execute(lines(OLD), options, observer) as result:
            logged = result.connection.sql("select name from sqlmine_runs order by finished_at")
            assert logged.fetchall() == [("first",), ("second",)]
    assert files(tmp_path) == {"w.duckdb"}
