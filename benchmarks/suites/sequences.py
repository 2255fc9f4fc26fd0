"""Sequential patterns, from the table events(object, time, item)."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

import sqlmine
from benchmarks import processes
from benchmarks.data import public
from benchmarks.timing import Comparison, race

Connection = duckdb.DuckDBPyConnection
WORKLOADS = {"SIGN": 146, "LEVIATHAN": 117, "KOSARAK": 140}
GAPS = (3, 30)  # One that leaves few patterns, and one that leaves most.
_ZIPF = "floor(pow({items}, hash(i, 7) % 1000003 / 1000003))"
# For each: the events, those of one object, the item of event i, and the threshold.
SHAPES = {
    "8 items": (400_000, 20, "hash(i) % 8", 1950),
    "a million items": (2_000_000, 10, _ZIPF.format(items=10**6), 40),
}
_SCRIPT = Path(__file__).parents[1] / "scripts" / "sequences_at_scale.py"
_MANY_EVENTS = 30_000_000


def generate(connection: Connection, events: int, length: int, item: str) -> Connection:
    """The rows are shuffled."""
    connection.execute("set enable_progress_bar = false")
    connection.execute(f"""
        create table events as
        select (i // {length})::integer as object, (i % {length})::integer as time,
            ({item})::integer as item
        from (select i * 1000003 % {events} as i from range({events}) as t(i))
    """)
    return connection


def load(name: str) -> Connection:
    """These files have one item to an element, which is all that the peer can mine."""
    lines = public(f"sequences/{name}.txt").read_text().splitlines()
    rows = [[int(word) for word in line.split() if word[0] != "-"] for line in lines]
    connection = duckdb.connect()
    connection.register("loaded", pa.table({"object": range(len(rows)), "items": rows}))
    connection.execute("""
        create table events as
        select object::integer as object, generate_subscripts(items, 1)::integer as time,
            unnest(items)::integer as item
        from loaded
    """)
    return connection


def ours(connection: Connection, min_count: int, **limits: int) -> str:
    columns = {"object": "object", "time": "time", "item": "item", "columns": ["elements", "count"]}
    sqlmine.sequences("events", db=connection, into="out", min_count=min_count, **columns, **limits)
    return "out_sequences"


def rusket(connection: Connection, min_count: int) -> str:
    """Straight to its Rust function, with Arrow at both ends."""
    from rusket import _rusket as rust

    events = connection.sql("select object, item from events order by object, time")
    objects, items = (column.to_numpy() for column in events.to_arrow_table().columns)
    starts = np.flatnonzero(np.diff(objects, prepend=-1, append=-1)).astype(np.uintp)
    counts, patterns = rust.prefixspan_mine_py(starts, items.view(np.uint32), min_count, None)
    flat = pa.array(patterns, pa.list_(pa.int32()))
    elements = pa.ListArray.from_arrays(
        np.arange(len(flat.values) + 1, dtype=np.int32), flat.values
    )
    found = pa.table(
        {"elements": pa.ListArray.from_arrays(flat.offsets, elements), "count": counts}
    )
    connection.register("found", found)
    connection.execute("create or replace table peer as from found")
    connection.unregister("found")
    return "peer"


def _against_rusket(connection: Connection, name: str, min_count: int, repeats: int) -> Comparison:
    with connection:
        writers = {w.__name__: partial(w, connection, min_count) for w in (ours, rusket)}
        seconds, rows = race(connection, writers, repeats)
    job = f"sequences, {name} at {min_count}"
    if rows["ours"] != rows["rusket"]:
        raise SystemExit(f"{job}: the row counts differ: {rows}")
    return Comparison(job, rows["ours"], "rusket", seconds["rusket"], seconds["ours"], target=1)


def sequences(repeats: int) -> Iterator[Comparison]:
    """`sequences` against rusket's PrefixSpan. The target is 3x as a geometric mean"""
    for name, min_count in WORKLOADS.items():
        yield _against_rusket(load(name), name, min_count, repeats)


def sequence_shapes(repeats: int) -> Iterator[Comparison]:
    """The same on generated, shuffled events"""
    for name, (*shape, min_count) in SHAPES.items():
        yield _against_rusket(generate(duckdb.connect(), *shape), name, min_count, repeats)


def sequence_memory(repeats: int) -> Iterator[dict[str, str]]:
    """Generated events in a file, with the default `top`, each run in a process of its own"""
    with tempfile.TemporaryDirectory() as folder:
        db, checksums = Path(folder) / "events.duckdb", set()
        generate(duckdb.connect(db), _MANY_EVENTS, 10, _ZIPF.format(items=50_000)).close()
        for limit in (None, "1GB"):
            run = json.loads(processes.python(_SCRIPT, db, *filter(None, [limit]))[1])
            checksums.add(run["checksum"])
            yield {
                "Job": f"{_MANY_EVENTS // 10**6} million events, limit {limit or 'none'}",
                "Rows": f"{run['rows']:,}",
                "Seconds": f"{run['seconds']:.2f}",
                "Peak MB": f"{run['peak'] / 1e6:,.0f}",
            }
    if len(checksums) > 1:
        raise SystemExit("The limit changed the rows")


def gaps(repeats: int) -> Iterator[Comparison]:
    """`sequences` with `max_gap` against the same run without it"""
    for name, min_count in WORKLOADS.items():
        with load(name) as connection:
            free = partial(ours, connection, min_count)
            limited = {f"max_gap {gap}": partial(free, max_gap=gap) for gap in GAPS}
            seconds, rows = race(connection, {"no limit": free, **limited}, repeats)
        for limit in limited:
            job = f"sequences, {name} at {min_count}, {limit}"
            yield Comparison(
                job, rows[limit], "no limit", seconds["no limit"], seconds[limit], 1 / 3
            )


SUITES = [sequences, gaps, sequence_shapes, sequence_memory]
