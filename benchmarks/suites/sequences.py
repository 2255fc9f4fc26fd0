"""Sequential patterns, from the table events(object, time, item)."""

from collections.abc import Callable, Iterator
from functools import partial

import duckdb
import numpy as np
import pyarrow as pa

import sqlmine
from benchmarks.data import public
from benchmarks.timing import Comparison, medians, time_table

Connection = duckdb.DuckDBPyConnection
WORKLOADS = {"SIGN": 146, "LEVIATHAN": 117, "KOSARAK": 140}
GAPS = (3, 30)  # One that leaves few patterns, and one that leaves most.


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


def _race(
    connection: Connection, writers: dict[str, Callable[[], str]], repeats: int
) -> tuple[dict[str, float], dict[str, int]]:
    """Each writer's seconds, and its rows."""
    rows: dict[str, int] = {}

    def run(name: str) -> float:
        seconds, rows[name] = time_table(connection, writers[name])
        return seconds

    return medians({name: partial(run, name) for name in writers}, repeats), rows


def sequences(repeats: int) -> Iterator[Comparison]:
    """`sequences` against rusket's PrefixSpan. The target is 2x as a geometric mean"""
    for name, min_count in WORKLOADS.items():
        with load(name) as connection:
            writers = {w.__name__: partial(w, connection, min_count) for w in (ours, rusket)}
            seconds, rows = _race(connection, writers, repeats)
        job = f"sequences, {name} at {min_count}"
        if rows["ours"] != rows["rusket"]:
            raise SystemExit(f"{job}: the row counts differ: {rows}")
        yield Comparison(job, rows["ours"], "rusket", seconds["rusket"], seconds["ours"], target=2)


def gaps(repeats: int) -> Iterator[Comparison]:
    """`sequences` with `max_gap` against the same run without it"""
    for name, min_count in WORKLOADS.items():
        with load(name) as connection:
            free = partial(ours, connection, min_count)
            limited = {f"max_gap {gap}": partial(free, max_gap=gap) for gap in GAPS}
            seconds, rows = _race(connection, {"no limit": free, **limited}, repeats)
        for limit in limited:
            job = f"sequences, {name} at {min_count}, {limit}"
            yield Comparison(
                job, rows[limit], "no limit", seconds["no limit"], seconds[limit], 1 / 3
            )


SUITES = [sequences, gaps]
