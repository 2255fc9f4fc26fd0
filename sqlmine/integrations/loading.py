"""Rows from DuckDB into a table of another database, and that database's run log."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlmine.catalog import runlog
from sqlmine.catalog.holdings import RUNS, Holdings, bookkeeping, declared_types
from sqlmine.catalog.runlog import Run
from sqlmine.databases.store import Column, Store
from sqlmine.engine.quoting import Name, Sql, element
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

_BATCH_ROWS = 20_000


def columns_for(
    store: Store, types: Mapping[str, str], comments: Mapping[str, str]
) -> dict[str, Column]:
    return {c: Column(store.type_for(*element(kind)), comments.get(c)) for c, kind in types.items()}


def load(
    work: Workspace, store: Store, rows: Name | Sql, types: Mapping[str, str], table: Name
) -> int:
    """Append the rows, whose DuckDB types these are. Returns how many."""
    columns, row_count = {column: element(kind) for column, kind in types.items()}, 0
    insert = store.sql(store.statements.insert, table=table, columns=columns_for(store, types, {}))
    store.announce(insert)
    values = {"rows": rows, "columns": columns, "store": store}
    for batch in work.arrow_batches("databases/values.sent", _BATCH_ROWS, **values):
        with store.explaining():
            store.insert(insert, batch)
        row_count += len(batch)
    return row_count


def append(
    work: Workspace, store: Store, kind: str, rows: Sequence[Mapping[str, Any]], table: Name
) -> None:
    """Add rows to a table of the bookkeeping."""
    if rows:
        types = declared_types(kind)
        load(work, store, subquery("databases/values.listed", rows=rows, types=types), types, table)


def prepare(holdings: Holdings) -> None:
    """Create the log and sqlmine_tables if need be, and fail now if they cannot be written."""
    store = holdings.store
    for kind, entry in bookkeeping().items():
        if holdings.has(kind):
            store.run("databases/store.try_to_insert", table=holdings.table(kind))
        else:
            comments = {column: about["comment"] for column, about in entry["columns"].items()}
            columns = columns_for(store, declared_types(kind), comments)
            store.create(holdings.table(kind), columns, f"{entry['comment']} {runlog.MARK}")


def log(
    work: Workspace, holdings: Holdings, runs: Sequence[Run], places: Mapping[Name, Name]
) -> None:
    """Log those of these runs that the log lacks. `places` has any tables to write in its stead."""
    store, table = holdings.store, holdings.table(RUNS)
    ids = [run.run_id for run in runs]
    logged = {each for (each,) in store.ask("databases/store.logged", table=table, ids=ids)}
    for run in (run for run in runs if run.run_id not in logged):
        for kind, rows in runlog.log_rows(run).items():
            append(work, store, kind, rows, places.get(holdings.table(kind), holdings.table(kind)))
