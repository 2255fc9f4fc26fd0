"""Python's values as Arrow arrays, and Arrow's data in types that DuckDB reads without loss."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import accumulate, chain
from numbers import Number
from typing import Any

from sqlmine.errors import InputError

_UNREADABLE = re.compile(r"halffloat|decimal256")


def as_array(values: Any) -> Any:
    """Typed from every value: in their own type if they share one, and as text if not."""
    import pyarrow as pa

    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) > 1:  # Which may be for missing values alone.
        values = [None if is_missing(value) else value for value in values]
        kinds = set(map(type, values)) - {type(None)}
    if any(map(_is_list, kinds)):
        # A bare value among lists is a list of one.
        rows = [v if _is_list(type(v)) else () if v is None else [v] for v in values]
        return as_lists(rows, is_null=[value is None for value in values])
    # Arrow would make a date of a time beside dates, and a number of True beside numbers.
    if len(set(map(_family, kinds))) == 1:
        with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
            array = pa.array(values, from_pandas=True)
            if not pa.types.is_null(array.type):
                return array
    try:
        return pa.array([None if is_missing(each) else str(each) for each in values], pa.string())
    except UnicodeEncodeError as error:
        raise InputError(f"The value {error.object!r:.60} is not valid text. Correct it.") from None


def as_lists(
    rows: Sequence[Collection[Any]], entries: Any = None, is_null: list[bool] | None = None
) -> Any:
    """An Arrow array of lists. `entries` holds what is in them, if that is an array already."""
    import pyarrow as pa

    ends = pa.array([0, *accumulate(map(len, rows))], pa.int64())
    if entries is None:
        entries = as_array(list(chain.from_iterable(rows)))
    return pa.LargeListArray.from_arrays(ends, entries, mask=is_null and pa.array(is_null))


def readable(source: Any) -> Any:
    """An Arrow table, stream or data set that DuckDB can open. Anything else as it is."""
    import pyarrow as pa

    if isinstance(source, pa.Table | pa.RecordBatch):
        columns = zip(source.column_names, map(_readable_column, source.columns), strict=True)
        kept = [(name, column) for name, column in columns if column is not None]
        return pa.table([column for _, column in kept], [name for name, _ in kept])
    schema = getattr(source, "schema", None)
    if not isinstance(schema, pa.Schema) or not _UNREADABLE.search(str(schema.types)):
        return source
    batches = source if isinstance(source, pa.RecordBatchReader) else source.to_batches()
    target = readable(schema.empty_table()).schema
    tables = (readable(batch).cast(target) for batch in batches)
    return pa.RecordBatchReader.from_batches(target, (b for t in tables for b in t.to_batches()))


def _readable_column(column: Any) -> Any:
    """None for a list or a struct of values that DuckDB lacks, such as an embedding."""
    import pyarrow as pa

    kind = column.type
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if pa.types.is_decimal256(kind):
        return column.cast(pa.string())
    if pa.types.is_timestamp(kind) and kind.unit == "ns" and kind.tz:
        try:
            return column.cast(pa.timestamp("us", kind.tz))
        except pa.ArrowInvalid:  # DuckDB 1 keeps nanoseconds only without a zone: these are UTC.
            return column.cast(pa.timestamp("ns"))
    return None if _UNREADABLE.search(str(kind)) else column


def _is_list(kind: type) -> bool:
    return issubclass(kind, Collection) and not issubclass(kind, str | bytes | bytearray | Mapping)


def is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA or NaT."""
    if isinstance(value, float):
        return value != value
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _family(kind: type) -> object:
    """The types of one family make one Arrow type without loss."""
    if kind.__name__ == "bool":  # By name, so that numpy's counts too.
        return bool
    return next((each for each in (Number, str, datetime) if issubclass(kind, each)), kind)
