"""The state is owned, whole, and written with the results or not at all."""

import gzip
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine import InputError, TooManyPatterns, WarehouseError
from sqlmine.engine.observer import Observer
from sqlmine.verbs import VERBS
from tests.processes import fork
from tests.streaming.support import (
    OPTIONS,
    check,
    frame,
    snapshot,
    stream,
    together,
)
from tests.support import random_baskets

DAYS = {day: random_baskets(day, 20, 6, 4) for day in range(8)}
FIRST = {day: DAYS[day] for day in range(7)}
JOBS = """
db = "w.duckdb"

[jobs.s]
kind = "stream"
source = "sales"
basket = "basket"
item = "item"
batch = "day"
last = 7
min_count = 8
"""


@pytest.fixture
def started(con):
    stream(con, FIRST, min_count=8)
    return con


def test_every_table_and_column_is_commented_and_names_the_last_run(started):
    run = stream(started, {7: DAYS[7]}, min_count=8).run
    tables = snapshot(started)
    assert {"s_stream", "s_stream_lines", "s_stream_sets", "s_changes"} <= tables.keys()
    assert all(run.run_id in mark for mark, _ in tables.values())
    bare = "from duckdb_columns() where table_name ^@ 's_stream' and comment is null"
    assert started.sql(bare).fetchall() == []


@pytest.mark.parametrize("table", ["s_stream_lines", "s_stream_sets"])
def test_a_users_table_is_never_replaced(con, table):
    con.execute(f"create table {table} as select 1 as mine")
    with pytest.raises(InputError, match=f'"{table}" is in the way'):
        stream(con, DAYS, restart=True)
    assert snapshot(con) == {table: (None, [(1,)])}


def test_what_was_dropped_or_replaced_is_made_again(started):
    started.execute("drop table s_changes")
    assert stream(started, {}, min_count=8).changes.fetchall()
    sqlmine.itemsets([[1, 2]], db=started, into="s", min_count=1)
    check(stream(started, {}, min_count=8), together(FIRST), 8)
    started.execute("drop table s_stream_sets")
    check(stream(started, {7: DAYS[7]}, min_count=8), together(DAYS), 8)


@pytest.mark.parametrize(
    "damage",
    [
        "drop table s_stream_batches",
        "drop table s_stream_lines",
        "delete from s_stream_lines where item = 1",
    ],
)
def test_damaged_state_is_neither_used_nor_replaced(started, damage):
    started.execute(damage)
    before = snapshot(started)
    with pytest.raises(InputError, match=r"do not agree.*`restart`"):
        stream(started, {7: DAYS[7]}, min_count=8)
    assert snapshot(started) == before
    check(stream(started, {7: DAYS[7]}, min_count=8, restart=True), DAYS[7], 8)


def test_a_newer_format_is_refused(started):
    started.execute("update s_stream set format_version = format_version + 1")
    with pytest.raises(WarehouseError, match="Upgrade sqlmine"):
        stream(started, DAYS)


@pytest.fixture
def format_1(tmp_path):
    """The stream s has days 2 to 6 of the table sales, whose day 1 has expired."""
    db = tmp_path / "w.duckdb"
    db.write_bytes(gzip.decompress((Path(__file__).parent / "formats/1.duckdb.gz").read_bytes()))
    with duckdb.connect(db) as con:
        yield con


def sold(con, days):
    rows = con.sql(f"select list(item) from sales where day in {days} group by basket").fetchall()
    return [items for (items,) in rows]


def test_format_1_goes_on_from_batches_that_the_source_has_lost(format_1):
    con, options = format_1, {"min_count": 2, "last": 5}
    upgraded = stream(con, {}, **options)
    check(upgraded, sold(con, (2, 3, 4, 5, 6)), 2)
    assert "adjusted_lift" in upgraded.rules.columns
    check(stream(con, {7: [["jam"]]}, **options), [*sold(con, (3, 4, 5, 6)), ["jam"]], 2)
    assert con.sql("select format_version from s_stream").fetchall() == [(2,)]
    assert not con.sql("from duckdb_columns() where table_name ^@ 's_stream' and comment is null")
    worn = "from sales where basket > 32"
    with pytest.raises(InputError, match=r"batches: 3\."):
        stream(con, worn, **options)
    with pytest.raises(InputError, match="without their baskets' keys"):
        stream(con, {3: [["tea", "milk"]]}, delivery="late", **options)
    result = stream(con, worn, delivery="rolling", **options)
    check(result, [*sold(con, (3, 4, 5, 6)), ["jam"]], 2)


def test_format_1_gains_the_keys_of_the_batches_that_the_source_still_has(format_1):
    con, options = format_1, {"min_count": 2, "last": 5}
    con.execute("delete from sales where basket = 20")
    check(stream(con, "sales", **options), sold(con, (2, 3, 4, 5, 6)), 2)
    assert not stream(con, "sales", **options).run.algorithm
    con.execute("insert into sales values (3, 30, 'jam')")
    result = stream(con, "from sales where item = 'jam'", delivery="late", **options)
    check(result, sold(con, (2, 3, 4, 5, 6)), 2)


def test_a_failure_or_a_rollback_takes_nothing_in(started):
    before = snapshot(started)
    with pytest.raises(TooManyPatterns):
        stream(started, {7: DAYS[7]}, min_count=8, max_patterns=3)
    started.begin()
    stream(started, {7: DAYS[7]}, min_count=8, last=3)
    check(stream(started, {8: DAYS[0]}, min_count=8, last=3), together(DAYS, [6, 7, 0]), 8)
    started.rollback()
    assert snapshot(started) == before


def test_streams_at_once_on_one_name_take_turns(con):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda day: stream(con.cursor(), {day: DAYS[day]}, min_count=8), range(3)))
    check(stream(con, {}, min_count=8), together(DAYS, range(3)), 8)


def test_a_run_that_is_overtaken_by_anothers_commit_writes_nothing(started):
    other = started.cursor()
    other.begin()
    stream(other, {7: DAYS[7]}, min_count=8)

    class Overtaker(Observer):
        def stage(self, doing):
            if doing == "Writing the tables":
                other.commit()

    verb = VERBS["stream"]
    options = verb.options.parse({**OPTIONS, "db": started, "min_count": 8})
    with pytest.raises(WarehouseError, match="Another run changed the stream"):
        verb.execute(frame({8: DAYS[0]}), options, Overtaker())
    check(stream(started, {}, min_count=8), together(DAYS), 8)


@pytest.mark.slow
def test_a_kill_loses_nothing(tmp_path):
    """The source has lost most batches, and the run adds one, changes one and expires one."""
    start, file = tmp_path / "start.duckdb", tmp_path / "w.duckdb"
    arrived = {6: DAYS[6] + DAYS[0], 7: DAYS[7]}
    options = {**OPTIONS, "min_count": 8, "last": 7}
    with duckdb.connect(start) as con:
        stream(con, FIRST, **options)
        con.register("staged", frame(arrived))
        con.execute("create table sales as from staged")
        old = snapshot(con)
    jobs = tmp_path / "jobs.toml"
    jobs.write_text(JOBS)

    def run(kill_after):
        shutil.copy(start, file)
        process = fork(sqlmine.run, jobs)
        began = time.monotonic()
        process.join(kill_after)
        process.kill()
        process.join()
        seconds = time.monotonic() - began
        with duckdb.connect(file) as con:
            tables = snapshot(con)
            writers = {mark.split("sqlmine run ")[1] for mark, _ in tables.values()}
            assert len(writers) == 1
            result = stream(con, "sales", **options)
            assert bool(result.run.algorithm) == (tables == old)
            check(result, together(DAYS | arrived, range(1, 8)), 8)
        return process.exitcode, seconds

    status, span = run(120)
    assert status == 0
    draw, kills = random.Random(1), 0
    while kills < 5:
        # Weighted towards the end, where the tables are swapped.
        status, seconds = run(draw.triangular(span / 2, span, span))
        assert status in (0, -9)
        kills += status == -9
        span = seconds if status == 0 else span
