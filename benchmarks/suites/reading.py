"""Reading a file, and profiling a table."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb

import sqlmine
from benchmarks import data
from benchmarks.timing import Comparison, medians
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.lines import read_lines
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.warehouse import WarehouseOptions

_ROWS = 10_000_000
_COLUMNS = BasketOptions(basket=("basket",), item="item")
_FILES = {
    "whole numbers": "basket, item",
    "text": "'INV-' || basket as basket, 'product ' || item as item",
}
_TABLES = {
    "order lines": """
        i // 10 as order_id, 'product ' || hash(i) % 5000 as product, 'store ' || i % 7 as store,
        1 + hash(i, 1) % 6 as quantity, hash(i, 2) % 9999 / 100 as price, i % 9 = 0 as is_gift,
        date '2024-01-01' + (i // 20000)::integer as day""",
    "doubles that never repeat": "hash(i) / 1e19 as x",
}


def _timed(action: Callable[[], object]) -> Callable[[], float]:
    def run() -> float:
        gc.collect()
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    return run


def _to_baskets(connection: duckdb.DuckDBPyConnection, source: object) -> None:
    with Workspace(WarehouseOptions(db=connection)) as work:
        read_baskets(work, source, _COLUMNS)


def _to_lines(connection: duckdb.DuckDBPyConnection, file: Path) -> None:
    with Workspace(WarehouseOptions(db=connection)) as work:
        read_lines(work, file, _COLUMNS, (), hasty=True)


def _compare_reading(title: str, file: Path, repeats: int) -> Iterator[Comparison]:
    connection = duckdb.connect()
    load = f"create or replace temporary table loaded as from read_csv('{file}')"
    contenders = {
        "load": _timed(lambda: connection.execute(load)),
        "encode": _timed(lambda: _to_baskets(connection, "loaded")),
        "lines": _timed(lambda: _to_lines(connection, file)),
        "file": _timed(lambda: _to_baskets(connection, file)),
    }
    seconds = medians(contenders, repeats)
    rows = len(connection.table("loaded"))
    job = f"CSV of {title} to a table of clean lines"
    yield Comparison(job, rows, "read_csv", seconds["load"], seconds["lines"], 1 / 1.5)
    job, ours = f"CSV of {title} to numbered baskets", seconds["file"]
    yield Comparison(job, rows, "read_csv alone", seconds["load"], ours, 1 / 1.5)
    both = seconds["load"] + seconds["encode"]
    yield Comparison(job, rows, "read_csv, then the same numbering", both, ours, 1 / 1.5)


def reading(repeats: int) -> Iterator[Comparison]:
    """Reading a CSV file against DuckDB's own `read_csv`"""
    with tempfile.TemporaryDirectory() as folder, data.load("generated") as connection:
        for title, columns in _FILES.items():
            file = Path(folder) / "lines.csv"
            connection.execute(f"copy (select {columns} from lines) to '{file}'")
            yield from _compare_reading(title, file, repeats)


def _compare_profile(title: str, columns: str, repeats: int) -> Comparison:
    with duckdb.connect() as connection:
        connection.execute(f"create table t as select {columns} from range({_ROWS}) as t(i)")
        frame = connection.table("t").df()
        contenders = {
            "pandas": _timed(lambda: frame.describe(include="all")),
            "sqlmine": _timed(lambda: sqlmine.profile("t", db=connection).close()),
        }
        seconds = medians(contenders, repeats)
    return Comparison(title, _ROWS, "pandas describe", seconds["pandas"], seconds["sqlmine"], 1)


def profile(repeats: int) -> Iterator[Comparison]:
    """`profile` of a table against pandas' `describe(include="all")` of a frame"""
    for title, columns in _TABLES.items():
        yield _compare_profile(title, columns, repeats)


SUITES = [reading, profile]
