"""Opening a database."""

import os
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.engine.failures import cannot_open
from sqlmine.engine.forks import refuse_inherited
from sqlmine.engine.locks import at_work, connection_lock, lock, when_unlocked
from sqlmine.engine.observer import Observer
from sqlmine.engine.quoting import name
from sqlmine.engine.templates import render
from sqlmine.errors import InputError
from sqlmine.options.places import MOTHERDUCK, NOT_FILES

# DuckDB 2 would otherwise create files that 1.5, which BI drivers embed, cannot open.
_NEW_FILE: dict[str, Any] = {"storage_compatibility_version": "v1.4.0"}
_HEADER_BYTES = 3 * 4096


def default_database(folder: Path = Path()) -> str:
    """Where commands and jobs keep their tables unless told."""
    return os.environ.get("SQLMINE_DB") or str(folder / "warehouse.duckdb")


def database_name(path: str) -> str:
    """What SQL calls the database in this file."""
    return Path(path).name.lstrip(".").partition(".")[0]


@contextmanager
def hold(db: Any, wait: int | None, observer: Observer) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection to `db`, which stays open. Until the end, other runs on it wait their turn.

    A connection runs one statement at a time, and all connections to a file share its settings.
    """
    if hasattr(db, "execute"):
        with connection_lock(db):
            yield db
    elif db in (None, ":memory:"):
        # DuckDB 1.5 gives the spill files of every database in memory the same names.
        config: dict[str, Any] = {"temp_directory": f".sqlmine-{uuid.uuid4().hex}.tmp"}
        yield _quiet(duckdb.connect(config=config))
    elif db.startswith(NOT_FILES):
        with lock("database", db):
            yield _connect_by_name(db)
    else:
        with _file_turn(db):
            connection = _connect(db, wait, observer)
            with at_work(db):
                yield connection


@contextmanager
def hold_to_read(path: str, wait: int | None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A database file, open read-only until the end, so that other processes can read it too."""
    if path.startswith(MOTHERDUCK):
        with _connect_by_name(path) as connection:
            yield connection
        return
    with _file_turn(path), _connect_to_read(path, wait) as connection, at_work(path):
        yield connection


def _connect_by_name(db: str) -> duckdb.DuckDBPyConnection:
    config: dict[str, Any] = {"autoinstall_known_extensions": False}
    try:
        return _quiet(duckdb.connect(db, config=config if db.startswith(MOTHERDUCK) else {}))
    except duckdb.Error as error:
        raise cannot_open(db, error) from None


def _file_turn(path: str) -> AbstractContextManager[object]:
    refuse_inherited(path)
    return lock("database", Path(path).expanduser().resolve())


def _connect(path: str, wait: int | None, observer: Observer) -> duckdb.DuckDBPyConnection:
    """Open the database file, creating it if need be."""
    file = Path(path).expanduser()
    if not file.parent.is_dir():
        raise InputError(f'The folder "{file.parent}" does not exist. Create it, or change `db`.')
    if file.suffix.lower() in (".csv", ".tsv", ".parquet", ".json", ".gz", ".xlsx"):
        raise InputError(f'"{path}" is a data file. Give `db` a DuckDB file, such as shop.duckdb.')
    is_new = not file.exists()

    def open_file() -> duckdb.DuckDBPyConnection:
        if not file.exists():
            # Reopened below: one process cannot hold a file under two configurations.
            duckdb.connect(file, config=_NEW_FILE).close()
        return _quiet(duckdb.connect(file))

    try:
        return when_unlocked(open_file, path, wait, observer, to_write=True)
    except duckdb.Error as error:
        with suppress(OSError):
            if is_new and file.stat().st_size < _HEADER_BYTES:  # Half made, it would never open.
                file.unlink()
        raise cannot_open(path, error) from None


def _connect_to_read(path: str, wait: int | None) -> duckdb.DuckDBPyConnection:
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f'There is no database "{path}". Check `db`.')
    try:
        return when_unlocked(
            lambda: _quiet(duckdb.connect(file, read_only=True)), path, wait, Observer()
        )
    except duckdb.ConnectionException:  # This process has it open for writing.
        return _connect(path, wait, Observer())
    except duckdb.Error as error:
        raise cannot_open(path, error) from None


def _quiet(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """DuckDB's own progress bar would go to standard output, among the rows."""
    sql = render("engine/session.set_for_all", setting=name("enable_progress_bar"), value=False)
    connection.execute(str(sql)).fetchall()
    return connection
