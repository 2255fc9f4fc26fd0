"""A query's rows, from another database into a scratch table, with every value as it was."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from sqlmine.databases.database import NUMERIC, Database
from sqlmine.engine.quoting import Table, element
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted

_MOST_DIGITS = 38  # Of DuckDB's decimals. Those of up to 18 are far quicker.


def fetch(
    work: Workspace,
    database: Database,
    query: str,
    title: str,
    types: Mapping[str, str] | None = None,
) -> Table:
    """`types` has the columns' DuckDB types, if sqlmine wrote the rows and so knows them."""
    meant, batches = database.transfer(query)
    with closing(batches):
        arrived = work.store(_with_progress(work, batches, title))
    found, casts, blanks = work.columns(arrived), {}, []
    for column, kind in {**meant, **(types or {})}.items():
        if kind.startswith(NUMERIC):
            kind = _narrowest(work, arrived, column, is_list=kind.endswith("]"))
        elif patterns := declarations("databases/readings").get(kind):
            fit = work.value(
                "databases/values.fitting", rows=arrived, column=column, patterns=patterns
            )
            if fit == "VARCHAR" and len(patterns) > 1:
                work.notes.append(f'Read "{column}" as text: not every value is an ISO {kind}.')
            blanks += [column] if fit else []
            kind = fit or "VARCHAR"
        if found.get(column, kind) != kind or column in blanks:
            casts[column] = (found[column], *element(kind))
    if not casts:
        return arrived
    with work.blame(f"Cannot read {title}."):
        typed = work.table(
            "databases/values.typed", rows=arrived, casts=casts, blanks=blanks, is_own=bool(types)
        )
    work.release(arrived)
    return typed


def _with_progress(work: Workspace, batches: Iterable[Any], title: str) -> Iterator[Any]:
    row_count = 0
    for batch in batches:
        row_count += len(batch)
        work.observer.stage(f"Reading {title}: {counted(row_count, 'row')}")
        yield batch


def _narrowest(work: Workspace, rows: Table, column: str, *, is_list: bool) -> str:
    """The quickest type that holds a column's numbers exactly. Where none does, they stay text."""
    digits, scale, are_finite, fit_bigint = work.row(
        "databases/values.digits", rows=rows, column=column, is_list=is_list
    )
    if not are_finite or digits + scale > _MOST_DIGITS:
        kind = "VARCHAR"
    elif scale:
        kind = f"DECIMAL({18 if digits + scale <= 18 else _MOST_DIGITS},{scale})"
    else:
        kind = "BIGINT" if fit_bigint else "HUGEINT"
    return kind + "[]" * is_list
