"""The one way to publish outside DuckDB: every table's rows, and the log, in one transaction.

Rows are deleted and inserted, and no table is dropped. So readers see the old rows meanwhile, and
views, grants and indexes stay.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from sqlmine.catalog import emptying
from sqlmine.catalog.holdings import TABLES, Holdings, bookkeeping
from sqlmine.catalog.marks import Mark
from sqlmine.catalog.pull import as_found
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import result_tables
from sqlmine.catalog.stored import Stored, StoredTable
from sqlmine.databases.database import Refusal
from sqlmine.databases.store import Store
from sqlmine.engine.quoting import Name, Sql, folded
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, WarehouseError
from sqlmine.integrations import loading
from sqlmine.integrations.columns import finite_rows, measures
from sqlmine.integrations.fitting import explaining_changes, fit_of

_REMARK = " Here, NULL stands for infinity too."


@contextmanager
def claiming(store: Store, schema: str | None) -> Iterator[Holdings]:
    """A transaction in which no other run writes in the schema."""
    is_written = False
    try:
        with store.transaction(writing=True):
            holdings = Holdings(store, schema, claim=True)
            if not holdings.has_schema:
                store.run("databases/store.create_schema", schema=holdings.schema)
            yield holdings
            is_written = True
    except Refusal as error:
        # Without an answer to the commit, either may have happened.
        is_unknown = error.kind == "lost" and (is_written or store.is_swapping)
        state = "whole, either old or new" if is_unknown else "as they were"
        grant = "\nAllow the write, or read there by `source_db` and write elsewhere by `db`."
        raise (InputError if error.kind == "in_use" else WarehouseError)(
            f"Cannot write to {store.title}, whose tables are {state}. {error}"
            + grant * (error.kind in ("denied", "read_only") and store.option == "db")
        ) from None


def export_to(stored: Stored, store: Store) -> dict[str, int]:
    """An export has NULL for infinity. It is logged there too, if this user may write the log."""
    schema, prefix = stored.destination.schema, stored.destination.prefix
    with claiming(store, schema if store.has_schemas and schema != "main" else None) as holdings:
        tables = list(stored.tables.values())
        holdings.check_free((table.title for table in tables), prefix)
        for table in tables:
            if holdings.comment(table.title) is not None:
                _check_is_copy(holdings, table, prefix)
                has_rows = partial(holdings.has_values, table.title)
                emptying.check_export(table.run, str(holdings.table(table.title)), has_rows)
        is_logged = store.attempt(partial(loading.prepare, holdings), unless="denied")
        runs = list({table.run_id: table.run for table in tables if table.run}.values())
        return push(stored.work, holdings, prefix, tables, runs if is_logged else None, finite=True)


def _check_is_copy(holdings: Holdings, table: StoredTable, prefix: str) -> None:
    """Refuse to export onto what the run itself wrote. Many addresses may lead there, so it is
    known by its run, and by comments that lack an export's remark."""
    there = holdings.records([table.title], prefix).get(table.title)
    there = there or as_found(holdings, table.title)
    comments = (there.comments.get(column) for column in measures(table))
    if there.run_id == table.run_id and any(text and _REMARK not in text for text in comments):
        raise InputError(
            f"{holdings.table(table.title)} in {holdings.store.title} is the original of this "
            "export, and would lose its infinite measures. Give `to` another database or a folder."
        )


def push(
    work: Workspace,
    holdings: Holdings,
    prefix: str,
    tables: Sequence[StoredTable],
    runs: Sequence[Run] | None,
    *,
    finite: bool = False,
) -> dict[str, int]:
    """Replace the tables' rows and, given `runs`, log them. Returns the rows written, by table."""
    store, titles = holdings.store, [table.title for table in tables]
    holdings.check_free(titles, prefix)
    records = holdings.records(titles, prefix)
    outdated = _outdated_views(holdings, prefix, [table.kind for table in tables])
    fits, sent = {}, {}
    for table in tables:
        if holdings.comment(table.title) is not None:
            store.take_over(holdings.table(table.title))
        _, types = sent[table.title] = _as_sent(work, store, table, finite=finite)
        wanted = loading.columns_for(store, types, _comments(table, finite=finite))
        fits[table.title] = fit_of(holdings, table, wanted, records.get(table.title))
    keep_rows = {holdings.table(title): False for title in (*titles, *outdated)}
    store.check_unreferenced([*keep_rows, holdings.table(TABLES)])
    keep_rows |= {holdings.table(kind): True for kind in bookkeeping() if runs is not None}
    is_reshaped = any(fit.changes() for fit in fits.values())
    store.lock_out_readers(
        [holdings.table(t) for t, f in fits.items() if f.present and f.changes()]
    )
    in_place = nullcontext({table: table for table in keep_rows})
    with (
        explaining_changes(fits),
        store.reshaping(keep_rows) if is_reshaped else in_place as places,
    ):
        written, recorded = {}, []
        for table in tables:
            work.observer.stage(f"Writing {table.title} to {store.system}")
            place, fit = places[holdings.table(table.title)], fits[table.title]
            kept = fit.apply(store, place, _comment(table, [*table.types]))
            store.run("databases/store.delete", table=place)
            written[str(holdings.table(table.title))] = loading.load(
                work, store, *sent[table.title], place
            )
            comments = _comments(table, finite=finite)
            is_remarked = store.comment(place, _comment(table, [*table.types, *kept]), comments)
            mark = None if is_remarked else holdings.mark(table.title, prefix)
            recorded.append(_record(table, kept, comments, mark))
        for title in outdated:
            store.run("databases/store.delete", table=places[holdings.table(title)])
        if runs is not None:
            place, names = places[holdings.table(TABLES)], map(folded, titles)
            store.run("databases/store.delete", table=place, column="table_name", values=names)
            loading.append(work, store, TABLES, recorded, place)
            if not finite:  # A run's time includes this.
                runs[0].finish("done")
            loading.log(work, holdings, runs, places)
    return written


def _outdated_views(holdings: Holdings, prefix: str, kinds: Sequence[str]) -> list[str]:
    """The tables that, in DuckDB, are views of one being replaced, and that are not themselves."""
    views = (k for k, entry in result_tables().items() if entry.get("view_of") in kinds)
    titles = (f"{prefix}_{kind}" for kind in views if kind not in kinds)
    return [title for title in titles if holdings.mark(title, prefix)]


def _as_sent(
    work: Workspace, store: Store, table: StoredTable, *, finite: bool
) -> tuple[Name | Sql, dict[str, str]]:
    """The rows, and their types. Without decimals, a number is text only if it must be."""
    rows, narrowed = finite_rows(table) if finite else table.name, {}
    for column, kind in {} if store.has_decimals else table.types.items():
        if kind.endswith(("HUGEINT", "UBIGINT")) or (
            kind.startswith("DECIMAL") and "[" not in kind
        ):
            through = "DOUBLE" if kind.startswith("DECIMAL") else "BIGINT"
            values = {"rows": rows, "column": column, "type": kind, "through": through}
            if work.value("databases/values.round_trips", **values):
                narrowed[column] = through
    if narrowed:
        rows = subquery("inputs/source.retype", rows=rows, types=narrowed)
    return rows, table.types | narrowed


def _comments(table: StoredTable, *, finite: bool) -> dict[str, str]:
    infinite = measures(table) if finite else ()
    return {
        column: text.removesuffix(_REMARK) + _REMARK if column in infinite else text
        for column, text in table.comments.items()
    }


def _description(table: StoredTable) -> str:
    return table.comment.removesuffix(str(Mark.in_comment(table.comment))).rstrip()


def _comment(table: StoredTable, columns: list[str]) -> str:
    listed = json.dumps(columns, ensure_ascii=False)
    return f"{_description(table)} Exported columns: {listed}. {Mark.in_comment(table.comment)}"


def _record(
    table: StoredTable,
    kept: list[str],
    comments: Mapping[str, str],
    mark: Mark | None,
) -> dict[str, Any]:
    """A row of sqlmine_tables. `mark` is that of an earlier run, if the table still bears it."""
    return {
        "table_name": folded(table.title),
        "run_id": table.run_id,
        "marked_by": mark.run_id if mark else table.run_id,
        "description": _description(table),
        "column_types": json.dumps(table.types | dict.fromkeys(kept)),
        "column_comments": json.dumps(comments),
    }
