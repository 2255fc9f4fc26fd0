"""Reading back what sqlmine wrote under a name, from one snapshot."""

import itertools
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.catalog.destination import Destination, Existing, resolve
from sqlmine.catalog.schema import declared, result_tables
from sqlmine.engine.connect import _cannot_open, connect
from sqlmine.engine.quoting import Name
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.options.warehouse import WarehouseOptions


@dataclass(frozen=True)
class StoredTable:
    kind: str
    name: Name
    comment: str  # It ends with the mark of the run that wrote the table.
    types: dict[str, str]
    comments: dict[str, str]
    run: dict[str, Any]  # That run's row of sqlmine_runs; empty if the log has none.

    @property
    def title(self) -> str:
        return self.name.parts[-1]

    @property
    def segments(self) -> list[str]:
        """The columns that say which segment a row is of. They come first."""
        options = json.loads(self.run.get("options", "{}"))
        own = {*declared(self.kind)["columns"], *map(str.lower, options.get("columns", ()))}
        return list(itertools.takewhile(lambda column: column not in own, self.types))


@dataclass(frozen=True)
class Stored:
    work: Workspace
    destination: Destination
    tables: dict[str, StoredTable]  # By kind.


@contextmanager
def reading(name: str, db: Any) -> Iterator[Stored]:
    """Every table and view under `name`. A file is opened read-only, so others can read it too."""
    if db is None:
        raise InputError(f'Give `db`: the DuckDB file, or the connection, that holds "{name}".')
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"The name must be the `into` of an earlier run, not {name!r}.")
    db = WarehouseOptions.parse({"db": db}).db
    with ExitStack() as stack:
        connection = stack.enter_context(_open(db)) if isinstance(db, str) else db
        work = stack.enter_context(Workspace(WarehouseOptions(db=connection)))
        stack.enter_context(work.transaction())
        destination = resolve(work, name, writing=False)
        existing = destination.existing(work)
        tables = {
            kind: _describe(work, destination, existing, kind)
            for kind in result_tables()
            if destination.writer(existing, kind)
        }
        if not tables:
            raise _nothing_under(destination, existing)
        yield Stored(work, destination, tables)


def _open(path: str) -> duckdb.DuckDBPyConnection:
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f'There is no database "{path}". Check `db`.')
    try:
        return duckdb.connect(file, read_only=True)
    except duckdb.ConnectionException:  # This process has it open for writing.
        return connect(path)
    except duckdb.Error as error:
        raise _cannot_open(path, str(error)) from None


def _describe(
    work: Workspace, destination: Destination, existing: dict[str, Existing], kind: str
) -> StoredTable:
    table = destination.table(kind)
    run = []
    if "sqlmine_runs" in existing:
        log, run_id = destination.beside("sqlmine_runs"), destination.writer(existing, kind)
        run = work.run("catalog/logged_run", log=log, run_id=run_id)
    return StoredTable(
        kind,
        table,
        comment=existing[table.parts[-1].lower()].comment,
        types=work.columns(table),
        comments=dict(work.run("catalog/column_comments", table=table)),
        run=run[0][0] if run else {},
    )


def _nothing_under(destination: Destination, existing: dict[str, Existing]) -> InputError:
    guesses = {table.removesuffix(f"_{kind}") for table in existing for kind in result_tables()}
    names = [
        guess
        for guess in sorted(guesses)
        for other in [Destination(destination.database, destination.schema, guess)]
        if any(other.writer(existing, kind) for kind in result_tables())
    ]
    return InputError(
        f'sqlmine has written nothing under the name "{destination.prefix}" in '
        f"{destination.database}.{destination.schema}.{did_you_mean(destination.prefix, names)} "
        + (f"The names there: {listing(names)}." if names else "Check `db`, or mine first.")
    )
