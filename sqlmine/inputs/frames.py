"""Sources that are Python objects: data frames, relations, matrices and lists of baskets."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import Any

import duckdb

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import Source, fold

_PRESENT = "sqlmine present"


def open_object(work: Workspace, source: Any, title: str, named: Sequence[str]) -> Source:
    if isinstance(source, duckdb.DuckDBPyRelation):
        return _open_relation(work, source, title)
    library = type(source).__module__.split(".")[0]
    if hasattr(source, "tocsc") or (library == "numpy" and source.ndim == 2):
        source = _matrix_as_frame(source)
    if hasattr(source, "iloc") and source.ndim == 2:
        return _open_pandas(work, source, title, named)
    if not _is_frame(source) and not _is_stream(source):
        source = _baskets_as_table(source, title)
    view = work.register(source)
    if _is_stream(source):  # It can be read only once.
        view = work.table("engine/select", relation=view)
    types = work.columns(view)
    is_polars = hasattr(source, "collect_schema")
    names = source.collect_schema() if is_polars else getattr(source, "column_names", ())
    headings = dict(zip(types, names, strict=False))
    return Source(title, view, types, is_table=_is_stream(source), headings=headings)


def _is_frame(source: object) -> bool:
    return hasattr(type(source), "schema") or hasattr(source, "to_reader")


def _is_stream(source: object) -> bool:
    """A column speaks Arrow too, but holds baskets and not rows."""
    return hasattr(source, "__arrow_c_stream__") and not hasattr(source, "__getitem__")


def _open_relation(work: Workspace, relation: duckdb.DuckDBPyRelation, title: str) -> Source:
    """It may belong to another connection, so its rows come over as Arrow."""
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
    return Source(title, subquery("inputs/retype", rows=rows, types=types), types)


def _matrix_as_frame(matrix: Any) -> Any:
    import pandas as pd

    if hasattr(matrix, "tocsc"):
        return pd.DataFrame.sparse.from_spmatrix(matrix)
    return pd.DataFrame(matrix)


def _open_pandas(work: Workspace, frame: Any, title: str, named: Sequence[str]) -> Source:
    import pandas as pd

    wanted = set(map(fold, named))
    indexed = [n for n in frame.index.names if fold(str(n)) in wanted and n not in frame.columns]
    frame = frame.reset_index(indexed) if indexed else frame
    if not len(frame.columns):
        raise InputError(f"Cannot mine {title}: it has no columns.")
    dtypes = list(frame.dtypes)
    sparse = [at for at, dtype in enumerate(dtypes) if isinstance(dtype, pd.SparseDtype)]
    is_one_hot = sparse and all(_is_absent(dtypes[at]) for at in sparse)
    if is_one_hot:
        frame = _with_present(frame, sparse)
    elif sparse:
        frame = frame.astype({frame.columns[at]: dtypes[at].subtype for at in sparse})
    frame = frame.copy(deep=False)
    for at, dtype in enumerate(frame.dtypes):
        values = dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype
        if isinstance(values, pd.IntervalDtype | pd.PeriodDtype):
            ordered = frame.iloc[:, at].astype("category").cat.as_ordered()
            frame.isetitem(at, ordered.cat.rename_categories(str))
        elif isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered:
            frame.isetitem(at, frame.iloc[:, at].astype(object))  # An ENUM would claim an order.
        elif dtype.kind == "O" and _holds_sets(frame.iloc[:, at]):
            frame.isetitem(at, frame.iloc[:, at].map(list, na_action="ignore"))
    view = work.register(frame)
    types = work.columns(view)
    headings = dict(zip(types, map(str, frame.columns), strict=False))
    return Source(title, view, types, headings=headings, present=_PRESENT if is_one_hot else None)


def _is_absent(sparse_dtype: Any) -> bool:
    """Whether the value that a sparse column leaves out is false, zero or missing."""
    return sparse_dtype.subtype.kind in "biuf" and str(sparse_dtype.fill_value) in (
        *("False", "0", "0.0", "nan", "<NA>"),
    )


def _holds_sets(column: Any) -> bool:
    first = next((value for value in column.head(1000) if value is not None), None)
    return isinstance(first, set | frozenset)


def _with_present(frame: Any, sparse: list[int]) -> Any:
    """In place of the sparse columns, a list of the names of those that each row has."""
    import numpy as np
    import pandas as pd
    import pyarrow as pa

    arrays = [frame.iloc[:, at].array for at in sparse]
    held = [array.sp_index.indices[array.sp_values > 0] for array in arrays]
    rows = np.concatenate(held)
    positions = np.repeat(np.arange(len(held)), list(map(len, held)))[np.argsort(rows)]
    names = pa.array([str(frame.columns[at]) for at in sparse]).take(positions)
    offsets = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=len(frame)))])
    lists = pd.arrays.ArrowExtensionArray(pa.LargeListArray.from_arrays(offsets, names))
    dense = np.setdiff1d(np.arange(len(frame.columns)), sparse)
    return frame.iloc[:, dense].assign(**{_PRESENT: lists})


def _baskets_as_table(source: object, title: str) -> Any:
    import pyarrow as pa

    if isinstance(source, Mapping) and all(map(_is_plain, source.values())):  # A look-up.
        return pa.table({"item": _array(list(source)), "category": _array(list(source.values()))})
    fix = "A source is a table's name, one SELECT, a file, a data frame, a DuckDB relation or a "
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise InputError(f"Cannot mine {title}. {fix}list of baskets.")
    rows = list(getattr(source, "to_pylist", lambda: source)())
    if rows and all(isinstance(row, Mapping) for row in rows):
        columns = dict.fromkeys(column for row in rows for column in row)
        return pa.table({str(c): _array([row.get(c) for row in rows]) for c in columns})
    for row in rows:
        if row is not None and (isinstance(row, str | bytes) or not isinstance(row, Iterable)):
            raise InputError(
                f"Each basket in {title} must be a list of items, such as ['milk', 'tea'], "
                f"but one is {row!r:.60}."
            )
    return pa.table({"items": as_lists([[] if row is None else list(row) for row in rows])})


def as_lists(rows: Sequence[Collection[Any]], entries: Any = None) -> Any:
    """An Arrow array of lists. `entries` holds what is in them, if that is an array already."""
    import pyarrow as pa

    ends = pa.array([0, *accumulate(map(len, rows))], pa.int64())
    if entries is None:
        entries = _array(list(chain.from_iterable(rows)))
    return pa.LargeListArray.from_arrays(ends, entries)


def _is_plain(value: object) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)


def _array(values: list[Any]) -> Any:
    """In the values' own type if they share one, and as text if not. NaN is missing."""
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError, TypeError):
        array = pa.array(values, from_pandas=True)
        if not pa.types.is_null(array.type):
            return array
    texts = [None if value is None or value != value else str(value) for value in values]
    return pa.array(texts, pa.string())
