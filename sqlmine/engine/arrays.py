"""Between Arrow and numpy, without a copy and without importing pandas, as pyarrow would."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Array = NDArray[Any]
_ROW_GROUP = 122_880  # DuckDB stores batches of whole row groups without merging them.


def chunks(table: Any) -> list[Any]:
    """An Arrow table of numbers without NULLs: for each batch, a tuple of its columns."""
    return [columns(batch) for batch in table.to_batches() if len(batch)]


def whole(table: Any) -> list[NDArray[Any]]:
    """An Arrow table of numbers without NULLs: a copy of each column, as one array."""
    return [
        np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks if len(chunk)])
        if len(table)
        else np.zeros(0, str(column.type))
        for column in table.columns
    ]


def columns(batch: Any) -> Any:
    return tuple(np.from_dlpack(column) for column in batch.columns)


def from_lists(lists: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The offsets and values of Arrow lists without NULLs."""
    ends, values = [np.zeros(1, np.int32)], [np.zeros(0, str(lists.type.value_type))]
    for chunk in filter(len, getattr(lists, "chunks", [lists])):  # `flatten` is slow to import.
        offsets = np.from_dlpack(chunk.offsets)
        ends.append(offsets[1:] - offsets[0] + ends[-1][-1])
        values.append(np.from_dlpack(chunk.values[offsets[0] : offsets[-1]]))
    return np.concatenate(ends), np.concatenate(values)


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


def frame(**columns: Any) -> Any:
    """Arrow or numpy arrays as a table in batches, since DuckDB gives a thread one at a time."""
    values = [
        to_arrow(np.ascontiguousarray(each)) if isinstance(each, np.ndarray) else each
        for each in columns.values()
    ]
    whole = pa.Table.from_arrays(values, names=list(columns))
    rows = 2 * _ROW_GROUP if len(whole) > 8 * _ROW_GROUP else _ROW_GROUP // 4
    return pa.Table.from_batches(whole.to_batches(rows), whole.schema)


def histogram(
    segments: NDArray[Any], counts: NDArray[Any], numbers: NDArray[Any]
) -> list[tuple[int, int, float]]:
    """For the top-k collector: each distinct segment and count, with the sum of its `numbers`."""
    order = np.lexsort((counts, segments))
    segments, counts = segments[order], counts[order]
    firsts = np.flatnonzero(np.diff(segments, prepend=-1) | np.diff(counts, prepend=-1))
    totals = np.add.reduceat(numbers[order], firsts)
    return list(
        zip(segments[firsts].tolist(), counts[firsts].tolist(), totals.tolist(), strict=True)
    )
