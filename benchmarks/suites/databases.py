"""From a table in another database to published rules there, each in a new process."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pyarrow as pa

from benchmarks import data, processes
from benchmarks.timing import Comparison, medians
from sqlmine.databases.opening import open_store
from sqlmine.engine.quoting import name
from sqlmine.engine.workspace import Workspace
from sqlmine.integrations.loading import load
from sqlmine.options.warehouse import WarehouseOptions
from tests import servers

_SCRIPT = Path(__file__).parents[1] / "scripts" / "in_a_database.py"
_BASKETS = {"PostgreSQL": 1_000_000, "MySQL": 100_000, "SQLite": 100_000}  # Of ten lines each.
_OURS, _PEERS = ("sqlmine", "sqlmine, every table"), ("rusket", "PyFIM")


def databases(repeats: int) -> Iterator[dict[str, str]]:
    """Source to published rules within 1 GB, against pandas.read_sql, a peer and to_sql"""
    for system, baskets in _BASKETS.items():
        baskets = int(baskets * float(os.environ.get("SQLMINE_BENCH_SCALE", 1)))
        figures: dict[str, dict[str, float]] = {}
        with ExitStack() as stack:
            address = _start(stack, system)
            line_count = _stock(address, baskets)
            run = partial(_run, figures, address, max(baskets // 10_000, 5))
            miners = {miner: partial(run, miner) for miner in (*_OURS, *_PEERS)}
            seconds = medians(miners, repeats, warm_up=False)
        if len({each["rows"] for each in figures.values()}) > 1:
            raise SystemExit(f"{system}: the miners disagree: {figures}")
        peer = min(_PEERS, key=seconds.__getitem__)
        for miner, what in zip(_OURS, ("the peer's four columns", "every table"), strict=True):
            ours, job = figures[miner], f"{system}, {line_count:,} lines, {what}"
            row = Comparison(job, ours["rows"], peer, seconds[peer], seconds[miner], 2).cells()
            yield row | {
                "Target": row["Target"] if system == "PostgreSQL" else "",
                "Its CPU seconds": f"{figures[peer]['cpu']:.1f}",
                "sqlmine's CPU seconds": f"{ours['cpu']:.1f}",
                "Its peak MB": f"{figures[peer]['peak'] / 1e6:,.0f}",
                "sqlmine's peak MB": f"{ours['peak'] / 1e6:,.0f}",
            }


def _run(figures: dict[str, dict[str, float]], address: str, min_count: int, miner: str) -> float:
    seconds, printed = processes.python(_SCRIPT, address, min_count, miner)
    figures[miner] = json.loads(printed)
    return seconds


def _start(stack: ExitStack, system: str) -> str:
    """A new server with its default settings, or a new file."""
    if system == "SQLite":
        return f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/shop.sqlite"
    if system == "PostgreSQL":
        return stack.enter_context(servers.postgres("")) + "/postgres"
    server = stack.enter_context(servers.mysql(()))
    store = open_store(f"{server}/mysql", "db")
    with store.transaction(writing=True):
        store.execute("create database shop")
    return f"{server}/shop"


def _stock(address: str, baskets: int) -> int:
    lines = pa.table(dict(zip(("basket", "item"), data.generated(baskets), strict=True)))
    store = open_store(address, "db")
    with Workspace(WarehouseOptions()) as work, store.transaction(writing=True):
        store.execute("create table sales (basket integer, item integer)")
        types = {"basket": "INTEGER", "item": "INTEGER"}
        load(work, store, work.register(lines), types, name("sales"))
    with store.snapshot():  # PostgreSQL's first scan writes to each page.
        return int(store.rows("select count(*) from sales")[0][0])


SUITES = [databases]
