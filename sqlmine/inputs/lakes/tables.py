"""A Delta or Iceberg table as a source: the rows of its current snapshot."""

import importlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, SqlmineError
from sqlmine.inputs.arrow import readable
from sqlmine.inputs.lakes import s3
from sqlmine.inputs.lakes.formats import table_format
from sqlmine.inputs.table import Source, note_once

_ROWS = 250_000  # Stored by one statement.
_DRIVER_BYTES = 250_000_000  # What a driver takes, and keeps once it is loaded.


def open_lake_table(work: Workspace, path: str) -> Source | None:
    """None if the path is no table's folder, nor an Iceberg table's metadata file."""
    place = s3.SCHEME + s3.key_of(path) if "://" in path else _absolute(path)
    kind = "Iceberg" if place.endswith(".metadata.json") else table_format(place)
    if not kind:
        return None
    if kind == "Hudi":
        raise InputError(f"{path} is a Hudi table, which is not read. Export it as Parquet.")
    try:
        driver = importlib.import_module(f"sqlmine.inputs.lakes.{kind.lower()}")
    except ImportError as error:
        raise InputError(
            f"{path} is a table in the {kind} format, which needs {error.name}. "
            f"Run: pip install 'sqlmine[{kind.lower()}]'"
        ) from None
    work.budget.reserve(_DRIVER_BYTES)
    doing = f"read the {kind} table {path}"
    with _explained(doing):
        snapshot = driver.Snapshot(place)
    note_once(work.notes, f"Read {snapshot.title} of the {kind} table {path}.")
    empty = readable(snapshot.schema.empty_table())
    view = work.register(empty)
    types = work.columns(view)

    def fetch(columns: Collection[str]) -> Source:
        own = [c for c, ours in zip(empty.column_names, types, strict=True) if ours in columns]
        stored = work.store(_tables(snapshot, empty.select(own), doing))
        return replace(source, relation=stored, types=work.columns(stored), fetch=None)

    source = Source(path, view, types, is_table=True, fetch=fetch)
    return source


def _absolute(path: str) -> str:
    try:
        return str(Path(path).expanduser().absolute())
    except RuntimeError:  # ~ and an unknown user, which the search for files reports.
        return path


def _tables(snapshot: Any, empty: Any, doing: str) -> Iterator[Any]:
    """The rows, in Arrow tables of the schema of `empty`. There is at least one."""
    import pyarrow as pa

    held, rows = [empty], 0
    with _explained(doing):
        for batch in snapshot.batches(empty.column_names):
            held.append(readable(batch).select(empty.column_names).cast(empty.schema))
            if (rows := rows + len(batch)) >= _ROWS:
                yield pa.concat_tables(held)
                held, rows = [empty], 0
    yield pa.concat_tables(held)
    pa.default_memory_pool().release_unused()


@contextmanager
def _explained(doing: str) -> Iterator[None]:
    """The drivers' errors share no class. That for a feature which they lack names it."""
    try:
        yield
    except SqlmineError:
        raise
    except Exception as error:
        raise s3.failure(doing, error) from None
