"""Timing sqlmine against rivals: in one process, in turn, warm, by the ratio of medians."""

import gc
import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import duckdb
import pyarrow as pa

from benchmarks import data
from benchmarks.peers import IN_PYTHON, LIBRARIES, PEERS
from benchmarks.workloads import Workload

_PATIENCE = 60.0  # Seconds that the first peer gets.
_ENOUGH = 3.0  # A contender that has been timed for this many seconds is not run again.
CLOSE = 1.5  # A rival that takes this many times the best one's time is stopped.

_trials: dict[tuple[Workload, tuple[str, ...]], dict[str, tuple[float, int]]] = {}


@dataclass(frozen=True)
class Comparison:
    job: str
    rows: int | None
    rival: str
    rival_seconds: float
    seconds: float
    target: float  # The least ratio wanted.

    @property
    def ratio(self) -> float:
        return self.rival_seconds / self.seconds

    def cells(self) -> dict[str, str]:
        return {
            "Job": self.job,
            "Rows": "" if self.rows is None else f"{self.rows:,}",
            "Rival": self.rival,
            "Its seconds": f"{self.rival_seconds:.2f}",
            "sqlmine's": f"{self.seconds:.2f}",
            "Ratio": f"{self.ratio:.2f}x",
            "Target": f"{self.target:.2g}x" + (", missed" if self.ratio < self.target else ""),
        }


def medians(
    contenders: Mapping[str, Callable[[], float]], repeats: int, *, warm_up: bool = True
) -> dict[str, float]:
    """Each contender returns its seconds. Slow ones sit out the later rounds."""
    for run in contenders.values() if warm_up else ():
        run()
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, run in contenders.items():
            if sum(seconds[name]) < _ENOUGH:
                seconds[name].append(run())
    return {name: statistics.median(each) for name, each in seconds.items()}


def time_table(
    connection: duckdb.DuckDBPyConnection, write: Callable[[], str]
) -> tuple[float, int]:
    """The seconds to write a table, and its rows. It is then dropped, off the clock."""
    gc.collect()
    started = time.perf_counter()
    table = write()
    seconds = time.perf_counter() - started
    ((rows,),) = connection.execute(f"select count(*) from {table}").fetchall()
    connection.execute(f"drop table {table}")
    return seconds, rows


def race(
    connection: duckdb.DuckDBPyConnection, writers: Mapping[str, Callable[[], str]], repeats: int
) -> tuple[dict[str, float], dict[str, int]]:
    """Each writer's median seconds, and its table's rows."""
    rows: dict[str, int] = {}

    def run(name: str) -> float:
        seconds, rows[name] = time_table(connection, writers[name])
        return seconds

    return medians({name: partial(run, name) for name in writers}, repeats), rows


def compare(
    job: Workload, peers: Iterable[str], repeats: int, target: float, **options: object
) -> Comparison:
    """sqlmine with these options against the fastest of these peers. A slow peer runs once."""
    with data.load(job.data) as connection:
        key = job, tuple(peers)
        if key not in _trials:
            _trials[key] = _screen(*key, connection.table("lines").to_arrow_table())
        finalists = _trials[key]
        writers = {"sqlmine": partial(job.run, connection, **options)} | {
            name: partial(PEERS[name], connection, job)
            for name, (took, _) in finalists.items()
            if took < _ENOUGH
        }
        seconds, rows = race(connection, writers, repeats)
    for name, (took, found) in finalists.items():
        seconds.setdefault(name, took)
        # PyFIM leaves out an item that is in every basket, as one of mushroom's is.
        left_out = name.startswith("PyFIM") and job.data == "mushroom"
        if found + left_out != rows["sqlmine"]:
            raise SystemExit(f"{job}: {name} has {found} rows, and sqlmine {rows['sqlmine']}")
    best = min(finalists, key=seconds.__getitem__)
    return Comparison(str(job), rows["sqlmine"], best, seconds[best], seconds["sqlmine"], target)


def _screen(job: Workload, peers: tuple[str, ...], lines: pa.Table) -> dict[str, tuple[float, int]]:
    """The quickest peers' seconds and rows, each from a process that can be stopped."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *LIBRARIES])
    finished: dict[str, tuple[float, int]] = {}
    limit = _PATIENCE
    earlier = [finalists for (_, company), finalists in _trials.items() if company == peers]
    for name in peers:
        if name in IN_PYTHON and earlier and not any(name in finalists for finalists in earlier):
            continue
        if name.startswith("PyFIM") and job.min_confidence and job.max_consequent != 1:
            continue  # It forms one-item consequents only.
        ours, theirs = context.Pipe()
        trial = context.Process(target=_try_peer, args=(job, name, lines, theirs))
        trial.start()
        theirs.close()
        try:
            ours.recv()  # A peer that fails on two baskets is broken, and stops the suite.
            with suppress(EOFError):  # It ran out of memory.
                if ours.poll(limit):
                    took, _ = finished[name] = ours.recv()
                    limit = min(limit, took * CLOSE if took < _ENOUGH else took)
        finally:
            trial.kill()
            trial.join()
    if not finished:
        raise SystemExit(f"{job}: no peer finished")
    best = min(took for took, _ in finished.values())
    return {name: trial for name, trial in finished.items() if trial[0] <= CLOSE * best}


def _try_peer(job: Workload, name: str, lines: pa.Table, pipe) -> None:
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    connection.execute(
        "create table lines as select i // 2 as basket, (i % 2)::integer as item from range(4) t(i)"
    )
    PEERS[name](connection, Workload("", 1, job.min_confidence))  # Its start-up, off the clock.
    connection.register("given", lines)
    connection.execute("create or replace table lines as from given")
    pipe.send("ready")
    pipe.send(time_table(connection, lambda: PEERS[name](connection, job)))
