"""pandas frames, through Arrow: DuckDB itself would type a column from a sample of its rows."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sqlmine.engine.quoting import Name, Sql, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.arrow import as_array, readable
from sqlmine.inputs.table import Source, fold

_PRESENT = "sqlmine present"
_ABSENT = ("False", "0", "0.0", "nan", "<NA>")  # What a sparse one-hot column may leave out.


def open_pandas(work: Workspace, frame: Any, title: str, named: Sequence[str]) -> Source:
    """A frame, or a matrix of numpy's or scipy's."""
    if hasattr(frame, "tocsc"):
        frame = pd.DataFrame.sparse.from_spmatrix(frame)
    elif isinstance(frame, np.ndarray):
        frame = pd.DataFrame(frame)
    wanted = set(map(fold, named))
    indexed = [n for n in frame.index.names if fold(str(n)) in wanted and n not in frame.columns]
    frame = frame.reset_index(indexed) if indexed else frame
    if not len(frame.columns):
        raise InputError(f"Cannot mine {title}: it has no columns.")
    dtypes = list(frame.dtypes)
    sparse = [at for at, dtype in enumerate(dtypes) if isinstance(dtype, pd.SparseDtype)]
    is_one_hot = sparse and all(
        dtypes[at].subtype.kind in "biuf" and str(dtypes[at].fill_value) in _ABSENT for at in sparse
    )
    if is_one_hot:
        frame = _with_present(frame, sparse)
    elif sparse:
        frame = frame.astype({frame.columns[at]: dtypes[at].subtype for at in sparse})
    columns = [_as_arrow(column) for _, column in frame.items()]
    table = readable(pa.table([array for array, _ in columns], list(map(str, frame.columns))))
    relation: Name | Sql = work.register(table)
    headings = dict(zip(work.columns(relation), table.column_names, strict=True))
    enums = {str(c): each for c, (_, each) in zip(frame.columns, columns, strict=True) if each}
    if types := {column: enums[own] for column, own in headings.items() if own in enums}:
        relation = subquery("inputs/source.retype", rows=relation, types=types)
    present = _PRESENT if is_one_hot else None
    return Source(title, relation, work.columns(relation), headings=headings, present=present)


def _as_arrow(column: Any) -> tuple[Any, str | None]:
    """The column's values and, if they are ordered text, their ENUM type."""

    if isinstance(column.dtype, pd.IntervalDtype | pd.PeriodDtype):
        column = column.astype("category")
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories, is_ordered = column.cat.categories, column.cat.ordered
        if isinstance(categories, pd.IntervalIndex | pd.PeriodIndex):
            categories, is_ordered = categories.map(str), True
        values, _ = _as_arrow(categories.to_series())
        codes = column.cat.codes.to_numpy()
        is_text = pa.types.is_string(values.type) or pa.types.is_large_string(values.type)
        order = dict.fromkeys(values.to_pylist()) if is_ordered and is_text else {}
        enum = f"enum({', '.join(map(quote, order))})" if order else None
        return values.take(pa.array(codes, mask=codes < 0)), enum
    if column.dtype != object or pd.api.types.infer_dtype(column) == "string":
        with suppress(pa.ArrowException, TypeError, UnicodeError):  # Arrow lacks complex numbers.
            return pa.array(column, from_pandas=True), None
    return as_array(column.astype(object).to_numpy(na_value=None)), None


def _with_present(frame: Any, sparse: list[int]) -> Any:
    """In place of the sparse columns, a list of the names of those that each row has."""

    arrays = [frame.iloc[:, at].array for at in sparse]
    held = [array.sp_index.indices[array.sp_values > 0] for array in arrays]
    rows = np.concatenate(held)
    positions = np.repeat(np.arange(len(held)), list(map(len, held)))[np.argsort(rows)]
    names = pa.array([str(frame.columns[at]) for at in sparse]).take(positions)
    offsets = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=len(frame)))])
    lists = pd.arrays.ArrowExtensionArray(pa.LargeListArray.from_arrays(offsets, names))
    dense = np.setdiff1d(np.arange(len(frame.columns)), sparse)
    return frame.iloc[:, dense].assign(**{_PRESENT: lists})
