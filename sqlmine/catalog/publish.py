"""Swapping all of a run's tables, and its log row, in one transaction."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from sqlmine.catalog import runlog
from sqlmine.catalog.destination import Destination, Existing
from sqlmine.catalog.runlog import Run
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing

# Runs in one process that publish under one name take turns.
_turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Output:
    """A table to publish as NAME_`kind`: `columns`, each with its comment, out of `query`."""

    kind: str
    query: Sql
    columns: Mapping[str, str]


def declared(kind: str) -> dict[str, Any]:
    """A result table's entry in sql/catalog/tables.toml."""
    return dict(declarations("catalog/tables")[kind])


def pick_columns(wanted: Iterable[str], known: Mapping[str, str], kind: str) -> dict[str, str]:
    """The `columns` option, checked against the columns that a table can have."""
    picked = [column.strip().lower() for column in wanted]
    for column in picked:
        if column not in known:
            raise InputError(
                f'The {kind} table has no column "{column}".'
                f"{did_you_mean(column, known, 'columns')} Its columns: {listing(known, 60)}."
            )
    return {column: known[column] for column in picked}


def publish(work: Workspace, destination: Destination, run: Run, outputs: Sequence[Output]) -> None:
    work.observer.stage("Writing the tables")
    turn = _turns.setdefault(str(destination.table("")).lower(), threading.Lock())
    with turn, work.transaction():
        if not destination.is_temporary:
            existing = destination.existing(work)
            kinds = [output.kind for output in outputs]
            destination.check_free(existing, kinds)
            _settle_leftovers(work, destination, existing, kinds)
        for output in outputs:
            _write(work, destination, run, output)
        run.finish("done")
        runlog.append(work, destination, run)


def _write(work: Workspace, destination: Destination, run: Run, output: Output) -> None:
    entry = declared(output.kind)
    values = {"table": destination.table(output.kind), "columns": output.columns}
    is_view = "view_of" in entry
    written = work.run("catalog/replace", query=output.query, is_view=is_view, **values)
    comment = f"{entry['comment']} {destination.mark(run.run_id)}"
    work.run("catalog/comment", comment=comment, is_view=is_view, **values)
    if not is_view:
        run.row_counts[output.kind] = written[0][0]


def _settle_leftovers(
    work: Workspace, destination: Destination, existing: dict[str, Existing], kinds: list[str]
) -> None:
    """Earlier runs' other tables stay. A view would break over its new table, so it goes."""
    stale = []
    for kind, entry in declarations("catalog/tables").items():
        if kind in kinds or not destination.writer(existing, kind):
            continue
        if entry.get("view_of") in kinds:
            work.run("catalog/drop", table=destination.table(kind), is_view=True)
        else:
            stale.append(destination.table(kind).parts[-1])
    if stale:
        work.notes.append(f"Left as an earlier run wrote them: {listing(stale)}.")
