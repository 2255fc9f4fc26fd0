"""Between Arrow and numpy, without a copy and without importing pandas, as pyarrow would."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_ROW_GROUP = 122_880  # DuckDB stores batches of its own row-group size without merging them.


def to_numpy(column: Any) -> NDArray[np.int32]:
    """An Arrow column of 32-bit integers without NULLs, as one writable array."""
    chunks = [np.from_dlpack(chunk) for chunk in column.chunks if len(chunk)]
    return np.concatenate([np.empty(0, np.int32), *chunks])


def to_arrow(values: NDArray[Any]) -> Any:
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)]
    )


def to_lists(offsets: NDArray[np.int64], values: NDArray[Any]) -> Any:
    """Row i holds values[offsets[i]:offsets[i + 1]]."""
    child = to_arrow(values)
    buffers = [None, pa.py_buffer(offsets)]
    return pa.Array.from_buffers(
        pa.large_list(child.type), len(offsets) - 1, buffers, children=[child]
    )


class Frame:
    """Arrow columns for DuckDB to scan, any number of times and on all of its threads."""

    def __init__(self, **columns: Any) -> None:
        whole = pa.Table.from_arrays(list(columns.values()), names=list(columns))
        self._table = pa.Table.from_batches(whole.to_batches(_ROW_GROUP), whole.schema)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)
