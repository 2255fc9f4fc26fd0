"""Adding a batch to a stream."""

import gc
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import duckdb
import pyarrow as pa

import sqlmine
from benchmarks import data
from benchmarks.timing import Comparison, medians

_BATCH = 20_000  # Baskets: about 200,000 lines.
_HELD, _ADDED = 50, 15  # Batches. The additions go on past the next time that all are mined.
_THRESHOLDS = ({}, {"min_support": 0.0001})
_LASTS = (None, _HELD)
_FRESH = "rules, keyed by batch and basket"
# These baskets' numbers never recur, so a fresh run can also leave the batch out, which is quicker.
_RIVALS = {_FRESH: ["day", "basket"], "rules, keyed by basket alone": ["basket"]}


def adding(repeats: int) -> Iterator[Comparison]:
    """Adding one batch to fifty, against a fresh run on all 51, with the same tables"""
    with _shop() as connection:
        for threshold in _THRESHOLDS:
            shop = _Shop(connection, threshold)

            def add(shop: _Shop = shop) -> float:
                shop.start()
                return shop.add()

            rivals = {rival: partial(shop.fresh, key) for rival, key in _RIVALS.items()}
            rivals["stream, from nothing"] = shop.anew
            took = medians({"stream": add, **rivals}, repeats)
            job, rows = f"generated, {_describe(threshold)}", shop.compare()
            for rival in rivals:
                yield Comparison(job, rows, rival, took[rival], took["stream"], 3)


def successive(repeats: int) -> Iterator[Comparison]:
    """Fifteen additions in a row, against fresh runs after the first, the middle and the last"""
    with _shop() as connection:
        for last in _LASTS:
            shop, ours, fresh = _Shop(connection, {}, last), [], []
            shop.start()
            for step in range(_ADDED):
                ours.append(shop.add())
                if step % (_ADDED // 2) == 0:
                    fresh.append(shop.fresh(_RIVALS[_FRESH]))
                    rows = shop.compare()
            for title, pick in (("mean", statistics.mean), ("worst", max)):
                job = f"generated, {f'last {last}' if last else 'every batch'}, the {title}"
                yield Comparison(job, rows, _FRESH, statistics.mean(fresh), pick(ours), 1)


class _Shop:
    """The table `lines` holds every batch that counts, and grows by one at a time."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, threshold: dict, last: int | None = None
    ) -> None:
        self.connection, self.last, self.days = connection, last, 0
        self.options = {"db": connection, "item": "item", "changes": True, **threshold}

    def start(self) -> None:
        self.days = _HELD
        self.connection.execute(f"create or replace table lines as from every where day < {_HELD}")
        self._stream(restart=True)

    def add(self) -> float:
        self.connection.execute(f"insert into lines from every where day = {self.days}")
        self.days += 1
        if self.last:
            self.connection.execute(f"delete from lines where day < {self.days - self.last}")
        return _seconds(self._stream)

    def fresh(self, key: list[str]) -> float:
        return _seconds(lambda: sqlmine.rules("lines", basket=key, into="fresh", **self.options))

    def anew(self) -> float:
        return _seconds(lambda: self._stream(restart=True, into="anew"))

    def compare(self) -> int:
        """The number of rules, which must be the same rules."""
        ours, theirs = (
            self.connection.sql(f"select rule_id, count from {name}_rules order by all").fetchall()
            for name in ("out", "fresh")
        )
        if ours != theirs:
            raise SystemExit("The stream's rules differ from those of a fresh run.")
        return len(ours)

    def _stream(self, **more: object) -> None:
        options = {"batch": "day", "basket": "basket", "last": self.last, "into": "out"}
        sqlmine.stream("lines", **options | self.options | more)


def _shop() -> duckdb.DuckDBPyConnection:
    basket, item = data.generated(_BATCH * (_HELD + _ADDED))
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    connection.register(
        "loaded", pa.table({"day": basket // _BATCH, "basket": basket, "item": item})
    )
    connection.execute("create table every as from loaded")
    connection.unregister("loaded")
    return connection


def _seconds(run: Callable[[], object]) -> float:
    gc.collect()
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def _describe(threshold: dict) -> str:
    return f"support {threshold['min_support']}" if threshold else "the default top"


SUITES = [adding, successive]
