"""Sequences in Python's own lists, where a bare item beside elements is an element of one item."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from sqlmine.errors import InputError
from sqlmine.inputs.arrow import as_lists, is_missing
from sqlmine.inputs.table import fold
from sqlmine.options.sequences import SequenceOptions


def uniform(source: Any, options: SequenceOptions) -> object:
    """The source with its lists nested evenly, which DuckDB would otherwise read as their text."""
    is_pandas = hasattr(source, "iloc")
    if is_pandas and source.ndim == 2:
        return _frame(source, options)
    is_iterator = isinstance(source, Iterator) and not hasattr(source, "__arrow_c_stream__")
    if not (is_pandas or is_iterator or isinstance(source, list | tuple)):
        return source
    import pyarrow as pa

    rows = [None if is_missing(row) else row for row in source]
    if all(isinstance(row, str | None) for row in rows):
        if options.separator or options.shape == "lists":
            return pa.table({"items": pa.array(rows, pa.string())})
        return [list(row or "") for row in rows]
    return pa.table({"items": _sequences(rows)}) if _holds_lists(rows) else rows


def _frame(frame: Any, options: SequenceOptions) -> Any:
    """The frame with its column of items, if that holds lists, as Arrow lists."""
    import pandas as pd

    names = [fold(str(column)) for column in frame.columns]
    places = [at for at, each in enumerate(names) if not options.item or each == fold(options.item)]
    if len(places) != 1:
        return frame
    (place,) = places
    column = frame.iloc[:, place]
    if column.dtype != object or not _holds_lists(column.to_numpy()):
        return frame
    rows = [None if is_missing(row) else row for row in column]
    frame = frame.copy(deep=False)
    lists = _elements(rows) if options.time else _sequences(rows)
    frame.isetitem(place, pd.arrays.ArrowExtensionArray(lists))
    return frame


def _sequences(rows: list[Any]) -> Any:
    for row in rows:
        if isinstance(row, set | frozenset) or not (row is None or _is_list(type(row))):
            raise InputError(
                f"Each sequence must be a list, in order, but one is {row!r:.60}. Write it as "
                "['tea', 'jam'], or as [{'tea', 'jam'}] for items at one time."
            )
    lists = [[] if row is None else list(row) for row in rows]
    entries = list(chain.from_iterable(lists))
    return as_lists(lists, _elements(entries) if _holds_lists(entries) else None)


def _elements(entries: list[Any]) -> Any:
    elements = [list(entry) if _is_list(type(entry)) else [entry] for entry in entries]
    if _holds_lists(chain.from_iterable(elements)):
        raise InputError("An element must hold plain items, but one holds a list. Flatten it.")
    return as_lists(elements)


def _holds_lists(values: Iterable[Any]) -> bool:
    return any(map(_is_list, set(map(type, values))))


def _is_list(kind: type) -> bool:
    return hasattr(kind, "__iter__") and not issubclass(kind, str | bytes | dict)
