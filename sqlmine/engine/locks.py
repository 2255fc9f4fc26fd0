"""Locks: among the threads of this process, and among processes on one file."""

import os
import re
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import duckdb

from sqlmine.engine.interrupts import GLANCE_SECONDS
from sqlmine.engine.observer import Observer
from sqlmine.errors import SqlmineError, WarehouseError
from sqlmine.options.places import NOT_FILES

T = TypeVar("T")
# The default `wait`, in seconds. A run ends by itself; a dashboard or a notebook may never let go.
_FOR_A_RUN, _FOR_ANOTHER_PROGRAM = 3600, 10
_RETRY_SECONDS = 0.2
# The first two are DuckDB's words, in any language. The last serves where it finds no holder.
_LOCKED = re.compile("Could not set lock|File is already open in|used by another process")
_TO_READ = "That program has it open for writing: close it, or raise `wait` until it is done."
_TO_WRITE = (
    "Close that program, or raise `wait`. If it only reads, `attach` this file and give `db` "
    "another. A dashboard can read a copy instead: see sqlmine export."
)
_locks: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_making = threading.Lock()


@contextmanager
def lock(*key: Hashable) -> Iterator[None]:
    """Held by one thread at a time, for as long as it uses what the key names."""
    with _making:
        held = _locks.setdefault(key, threading.RLock())
    while not held.acquire(timeout=GLANCE_SECONDS):
        pass
    try:
        yield
    finally:
        held.release()


def connection_lock(connection: object) -> AbstractContextManager[object]:
    return lock("connection", id(connection))


@contextmanager
def at_work(db: object) -> Iterator[None]:
    """Tell other processes, by a note beside the open file, that they will get their turn."""
    note = _note(db) if isinstance(db, str) and not db.startswith(NOT_FILES) else None
    with suppress(OSError):  # Without the note, they only give up sooner.
        if note:
            note.write_text(str(os.getpid()))
    try:
        yield
    finally:
        with suppress(OSError):
            if note:
                note.unlink()


def when_unlocked(
    open_file: Callable[[], T],
    path: str,
    wait: int | None,
    observer: Observer,
    *,
    to_write: bool = False,
) -> T:
    """Open a file, trying again while another process holds its lock."""
    began = last_seen_at_work = monotonic()
    while True:
        try:
            return open_file()
        except (duckdb.Error, SqlmineError) as error:
            message = str(error)
            if not _LOCKED.search(message):
                raise
        except UnicodeDecodeError as error:  # Windows words its part in its own code page.
            message = error.object.decode(errors="replace")
            if not _LOCKED.search(message):
                raise duckdb.IOException(message) from None
        found = re.search(r"(?:held|open) in\s+(.*?\(PID (\d+)\))", message)
        holder, now = found[1] if found else "another process", monotonic()
        with suppress(OSError, UnicodeError):
            if found and _note(path).read_text() == found[2]:
                holder, last_seen_at_work = f"the sqlmine run in {holder}", now
        deadline = min(began + _FOR_A_RUN, last_seen_at_work + _FOR_ANOTHER_PROGRAM)
        if now >= (deadline if wait is None else began + wait):
            raise WarehouseError(
                f'"{path}" is locked by {holder}; waited {now - began:.0f} s. DuckDB lets one '
                f"process write, or many read. {_TO_WRITE if to_write else _TO_READ}"
            )
        observer.stage(f"Waiting for {holder} to release the database")
        sleep(_RETRY_SECONDS)


def _note(path: str) -> Path:
    return Path(f"{Path(path).expanduser().resolve()}.sqlmine-running")
