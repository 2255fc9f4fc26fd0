"""Opening a database, and what DuckDB's failures mean to a user."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from sqlmine.engine.observer import Observer
from sqlmine.engine.quoting import name
from sqlmine.engine.templates import render
from sqlmine.errors import InputError, SqlmineError, WarehouseError
from sqlmine.options.warehouse import DEFAULT_WAIT

T = TypeVar("T")
# DuckDB 2 would otherwise create files that 1.5, which BI drivers embed, cannot open.
_STORAGE_VERSION = "v1.4.0"
_RETRY_SECONDS = 0.2
_TO_READ = "That program has it open for writing: close it, or raise `wait` until it is done."
_TO_WRITE = (
    "Close that program, or raise `wait`. If it only reads, `attach` this file and give `db` "
    "another. A dashboard can read a copy instead: see sqlmine export."
)


def default_database(folder: Path = Path()) -> str:
    """Where commands and jobs keep their tables unless told."""
    return os.environ.get("SQLMINE_DB") or str(folder / "warehouse.duckdb")


def database_name(path: str) -> str:
    """What SQL calls the database in this file."""
    return Path(path).name.lstrip(".").partition(".")[0]


def connect(
    path: str | None, wait: int = DEFAULT_WAIT, observer: Observer | None = None
) -> duckdb.DuckDBPyConnection:
    """Open the database file, creating it if need be; None is a database in memory."""
    if path is None or path.startswith(":memory:"):
        return _quiet(duckdb.connect(path or ":memory:"))
    file = Path(path).expanduser()
    if not file.parent.is_dir():
        raise InputError(f'The folder "{file.parent}" does not exist. Create it, or change `db`.')
    if file.suffix.lower() in (".csv", ".tsv", ".parquet", ".json", ".gz", ".xlsx"):
        raise InputError(f'"{path}" is a data file. Give `db` a DuckDB file, such as shop.duckdb.')

    def open_file() -> duckdb.DuckDBPyConnection:
        if not file.exists():
            # Reopened below: one process cannot hold a file under two configurations.
            config: dict[str, Any] = {"storage_compatibility_version": _STORAGE_VERSION}
            duckdb.connect(file, config=config).close()
        return _quiet(duckdb.connect(file))

    try:
        return when_unlocked(open_file, path, wait, observer or Observer(), to_write=True)
    except duckdb.Error as error:
        raise _cannot_open(path, str(error)) from None


def connect_to_read(path: str, wait: int) -> duckdb.DuckDBPyConnection:
    """Open a database file read-only, so that others can read it too."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f'There is no database "{path}". Check `db`.')
    try:
        return when_unlocked(
            lambda: _quiet(duckdb.connect(file, read_only=True)), path, wait, Observer()
        )
    except duckdb.ConnectionException:  # This process has it open for writing.
        return connect(path)
    except duckdb.Error as error:
        raise _cannot_open(path, str(error)) from None


def _quiet(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """DuckDB's own progress bar would go to standard output, among the rows."""
    sql = render("engine/set", setting=name("enable_progress_bar"), value=False)
    connection.execute(str(sql)).fetchall()
    return connection


def when_unlocked(
    open_file: Callable[[], T], path: str, wait: int, observer: Observer, *, to_write: bool = False
) -> T:
    """Open a file, trying again for `wait` seconds while another process holds its lock."""
    deadline = time.monotonic() + wait
    while True:
        try:
            return open_file()
        except (duckdb.Error, SqlmineError) as error:
            message = str(error)
            if "Could not set lock" not in message and "used by another process" not in message:
                raise
        found = re.search(r"(?:held|open) in\s+(.*?\(PID \d+\))", message)
        holder = found[1] if found else "another process"
        if time.monotonic() >= deadline:
            raise WarehouseError(
                f'"{path}" is locked by {holder}; waited {wait} s. DuckDB lets one process write, '
                f"or many read. {_TO_WRITE if to_write else _TO_READ}"
            )
        observer.stage(f"Waiting for {holder} to release the database")
        time.sleep(_RETRY_SECONDS)


def _cannot_open(path: str, message: str) -> SqlmineError:
    if "Permission denied" in message or "Read-only file system" in message:
        return WarehouseError(
            f'"{path}" is read-only. Make it writable, or give `db` another file.'
        )
    if "different configuration" in message:
        return WarehouseError(
            f'This process has "{path}" open already, read-only or with other settings. '
            "Pass that connection as `db`, or close it."
        )
    return WarehouseError(f'Cannot open "{path}". Check `db`. {message}')


def explain(error: duckdb.Error) -> SqlmineError:
    """A failure of one of sqlmine's own statements, which the warehouse's state must explain."""
    message = without_query(error)
    if isinstance(error, duckdb.OutOfMemoryException):
        cause = message.split("\n")[0]
        return WarehouseError(f"{cause}\nRaise `memory_limit`, or mine less by a higher threshold.")
    if "transaction is aborted" in message:
        return WarehouseError("The connection's transaction has failed. Roll it back, then retry.")
    if isinstance(error, duckdb.TransactionException) and "conflict" in message.lower():
        return WarehouseError(f"Another transaction is writing the same tables. Retry. {message}")
    return WarehouseError(message)


def without_query(error: duckdb.Error) -> str:
    """DuckDB's message, less its excerpt of generated SQL."""
    return str(error).split("\n\nLINE ")[0].strip()
