"""Sources that are Python objects: data frames, relations, matrices and lists of baskets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import duckdb

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace, is_spark_frame
from sqlmine.errors import InputError
from sqlmine.inputs.arrow import as_array, as_lists, readable
from sqlmine.inputs.table import Source


def open_object(work: Workspace, source: Any, title: str, named: Sequence[str]) -> Source:
    if isinstance(source, duckdb.DuckDBPyRelation):
        return _open_relation(work, source, title)
    library = type(source).__module__.split(".")[0]
    is_tabular = library == "numpy" or hasattr(source, "iloc")
    if hasattr(source, "tocsc") or (is_tabular and source.ndim == 2):
        from sqlmine.inputs.pandas_frames import open_pandas  # pandas is slow to import.

        return open_pandas(work, source, title, named)
    if not _is_frame(source) and not _is_stream(source):
        source = _baskets_as_table(source, title)
    if library == "polars" and hasattr(source, "to_arrow") and _is_frame(source):
        source = source.to_arrow()
    is_lazy = hasattr(source, "collect_schema")  # Polars'.
    if not is_lazy and not is_spark_frame(source):
        source = readable(source)
    view = work.register(source)
    if _is_stream(source):  # It can be read only once.
        view = work.materialise(view)
    types = work.columns(view)
    names = source.collect_schema() if is_lazy else getattr(source, "column_names", ())
    headings = dict(zip(types, names, strict=False))
    return Source(title, view, types, is_table=_is_stream(source), headings=headings)


def _is_frame(source: object) -> bool:
    return hasattr(type(source), "schema") or hasattr(source, "to_reader")


def _is_stream(source: object) -> bool:
    """Whether it is a stream of Arrow rows. A column has that interface too, but holds baskets."""
    return hasattr(source, "__arrow_c_stream__") and not hasattr(source, "__getitem__")


def _open_relation(work: Workspace, relation: duckdb.DuckDBPyRelation, title: str) -> Source:
    """A relation may belong to another connection, so its rows come over as Arrow."""
    types = dict(zip(relation.columns, map(str, relation.types), strict=True))
    # Arrow would round 128-bit integers, so they travel as text.
    columns = [
        duckdb.SQLExpression(f"#{position}")
        .cast("varchar" if "HUGEINT" in str(kind) else kind)
        .alias(column)
        for position, (column, kind) in enumerate(
            zip(relation.columns, relation.types, strict=True), 1
        )
    ]
    rows = work.register(work.call(lambda: relation.select(*columns).to_arrow_table()))
    return Source(title, subquery("inputs/source.retype", rows=rows, types=types), types)


def _baskets_as_table(source: object, title: str) -> Any:
    import pyarrow as pa

    if isinstance(source, Mapping) and all(map(_is_plain, source.values())):  # A look-up.
        return pa.table(
            {"item": as_array(list(source)), "category": as_array(list(source.values()))}
        )
    fix = "A source is a table's name, one SELECT, a file, a data frame, a DuckDB relation or a "
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise InputError(f"Cannot mine {title}. {fix}list of baskets.")
    rows = list(getattr(source, "to_pylist", lambda: source)())
    if rows and all(isinstance(row, Mapping) for row in rows):
        columns = dict.fromkeys(column for row in rows for column in row)
        return pa.table({str(c): as_array([row.get(c) for row in rows]) for c in columns})
    for row in rows:
        if row is not None and (isinstance(row, str | bytes) or not isinstance(row, Iterable)):
            raise InputError(
                f"Each basket in {title} must be a list of items, such as ['milk', 'tea'], "
                f"but one is {row!r:.60}."
            )
    return pa.table({"items": as_lists([[] if row is None else list(row) for row in rows])})


def _is_plain(value: object) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)
