"""Timing sqlmine against rivals: in one process, in turn, warm, by the ratio of medians."""

import gc
import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import duckdb

from benchmarks import data
from benchmarks.peers import PEERS
from benchmarks.workloads import Workload

_PATIENCE = 60.0  # Seconds that the first peer gets.
_HOPELESS = 3  # A peer that takes this many times the best one's time is stopped.
_CLOSE = 1.5  # A peer within this many times the best one's is timed in full.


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


def medians(contenders: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """Each contender returns its seconds. The first round only warms up."""
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(repeats + 1)]
    return {name: statistics.median(each[name] for each in rounds[1:]) for name in contenders}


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


def compare(
    job: Workload, peers: Iterable[str], repeats: int, target: float, **options: object
) -> Comparison:
    """sqlmine with these options against the fastest of these peers."""
    finalists = _screen(job, peers)
    rows: dict[str, int] = {}
    with data.load(job.data) as connection:

        def contender(name: str) -> Callable[[], float]:
            def write() -> str:
                return (
                    PEERS[name](connection, job)
                    if name in PEERS
                    else job.run(connection, **options)
                )

            def run() -> float:
                seconds, rows[name] = time_table(connection, write)
                return seconds

            return run

        seconds = medians({name: contender(name) for name in ["sqlmine", *finalists]}, repeats)
    for name in finalists:
        # PyFIM leaves out an item that is in every basket, as one of mushroom's is.
        left_out = name.startswith("PyFIM") and job.data == "mushroom"
        if rows[name] + left_out != rows["sqlmine"]:
            raise SystemExit(f"{job}: the row counts differ: {rows}")
    best = min(finalists, key=seconds.__getitem__)
    return Comparison(str(job), rows["sqlmine"], best, seconds[best], seconds["sqlmine"], target)


def _screen(job: Workload, peers: Iterable[str]) -> list[str]:
    """Try each peer once, in a process that can be stopped: some would run for hours."""
    context = multiprocessing.get_context("spawn")
    seconds: dict[str, float] = {}
    for name in peers:
        if name.startswith("PyFIM") and job.min_confidence and job.max_consequent != 1:
            continue  # It forms one-item consequents only.
        ours, theirs = context.Pipe()
        trial = context.Process(target=_try_peer, args=(job, name, theirs))
        trial.start()
        theirs.close()
        try:
            ours.recv()
            if ours.poll(_HOPELESS * min(seconds.values(), default=_PATIENCE / _HOPELESS)):
                seconds[name] = ours.recv()
        except EOFError:
            pass  # It ran out of memory.
        trial.kill()
        trial.join()
    if not seconds:
        raise SystemExit(f"{job}: no peer finished")
    return [name for name, took in seconds.items() if took <= _CLOSE * min(seconds.values())]


def _try_peer(job: Workload, name: str, pipe) -> None:
    connection = duckdb.connect()
    connection.execute(
        "create table lines as select i // 2 as basket, i % 2 as item from range(4) t(i)"
    )
    connection.execute("alter table lines alter item type integer")
    PEERS[name](connection, Workload("", 1, job.min_confidence))  # Its imports, off the clock.
    connection = data.load(job.data)
    pipe.send("ready")
    pipe.send(time_table(connection, lambda: PEERS[name](connection, job))[0])
