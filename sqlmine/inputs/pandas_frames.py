"""pandas frames, in the types that DuckDB reads as they were meant."""

from collections.abc import Sequence
from typing import Any

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import Source, fold

_PRESENT = "sqlmine present"


def matrix_as_frame(matrix: Any) -> Any:
    import pandas as pd

    if hasattr(matrix, "tocsc"):
        return pd.DataFrame.sparse.from_spmatrix(matrix)
    return pd.DataFrame(matrix)


def open_pandas(work: Workspace, frame: Any, title: str, named: Sequence[str]) -> Source:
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
