"""Between Arrow and numpy, without a copy and without importing pandas, as pyarrow would."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_ROW_GROUP = 122_880  # DuckDB stores batches of its own row-group size without merging them.


def chunks(table: Any) -> list[Any]:
    """An Arrow table of numbers without NULLs: for each batch, a tuple of its columns."""
    batches = [batch for batch in table.to_batches() if len(batch)]
    return [tuple(np.from_dlpack(column) for column in batch.columns) for batch in batches]


def to_arrow(values: NDArray[Any]) -> Any:
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)]
    )


def to_lists(offsets: NDArray[Any], values: NDArray[Any]) -> Any:
    """Row i holds values[offsets[i]:offsets[i + 1]]."""
    child = to_arrow(values)
    buffers = [None, pa.py_buffer(offsets)]
    kind = pa.list_ if offsets.dtype == np.int32 else pa.large_list
    return pa.Array.from_buffers(kind(child.type), len(offsets) - 1, buffers, children=[child])


class Frame:
    """Arrow columns for DuckDB to scan, any number of times and on all of its threads."""

    def __init__(self, **columns: Any) -> None:
        whole = pa.Table.from_arrays(list(columns.values()), names=list(columns))
        self._table = pa.Table.from_batches(whole.to_batches(_ROW_GROUP), whole.schema)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)
