"""Bringing the events out of DuckDB: all at once if they fit, else a chunk of objects at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from sqlmine import plan
from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import WarehouseError
from sqlmine.sequential.model import Events, TimeLimits

Columns = dict[str, Array]  # Those of `Events.rows`, with each event once.
ChunkReader = Callable[[], Columns]


@dataclass(frozen=True)
class EventChunks:
    readers: list[ChunkReader]
    segments: Array  # By item.
    is_included: Array  # By item: whether `include` names it.
    limits: TimeLimits
    bytes: int  # What counting takes.
    room: int  # The bytes left for patterns. Several chunks leave as many again for candidates.

    def with_included_items(self) -> Self:
        """Only the objects that hold an item that `include` names."""

        def narrowed(read: ChunkReader) -> Columns:
            columns = without_rare_items(read())
            objects = columns["object"]
            return _where(columns, np.isin(objects, objects[self.is_included[columns["code"]] > 0]))

        return replace(self, readers=[partial(narrowed, read) for read in self.readers])


def load(work: Workspace, events: Events, *, with_rare: bool) -> EventChunks:
    """`with_rare` says that `events.rows` has the lines of rare items too."""
    segments, included = arrays.whole(work.arrow("sequential/chunks.items", events=events))
    largest = work.value("sequential/chunks.line_count", items=events.items, with_rare=with_rare)
    readers: list[ChunkReader]
    if largest <= (capacity := plan.events_that_fit(work.budget)):
        columns = _columns(work, events.rows)
        readers = [lambda: columns]
    else:
        readers, largest = _split(work, events.rows, capacity)
    room = (work.budget.spare - largest * plan.event_bytes(work.budget)) // min(len(readers), 2)
    taken = work.budget.spare - room
    return EventChunks(readers, segments, included, events.limits, taken, room)


def _split(work: Workspace, query: Sql, capacity: int) -> tuple[list[ChunkReader], int]:
    """Chunks of whole objects with about `capacity` events at most, and the size of the largest."""
    rows = work.materialise(query)
    bounds = work.run("sequential/chunks.bounds", rows=rows, capacity=capacity)
    firsts, lasts, sizes, longest = zip(*bounds, strict=True)
    if max(longest) > capacity:
        raise WarehouseError(
            f"One object has {max(longest):,} events, which are counted together, and "
            f"{capacity:,} fit in memory. Raise `memory_limit` or the threshold, or split it "
            "with `object`, such as by day."
        )
    parts = [
        subquery("sequential/chunks.chunk", rows=rows, first=first, last=last)
        for first, last in zip(firsts, lasts, strict=True)
    ]
    return [partial(_columns, work, part) for part in parts], min(capacity, max(sizes))


def without_rare_items(columns: Columns) -> Columns:
    return _where(columns, columns["code"] >= 0)


def _columns(work: Workspace, rows: Name | Sql) -> Columns:
    table = work.arrow("engine/tables.select", relation=rows)
    columns = dict(zip(table.column_names, arrays.whole(table), strict=True))
    del table
    is_new = np.zeros(len(columns["code"]), bool)
    is_new[:1] = True
    for column in columns.values():
        is_new[1:] |= column[1:] != column[:-1]
    return _where(columns, is_new)


def _where(columns: Columns, keep: Array) -> Columns:
    return columns if keep.all() else {name: each[keep] for name, each in columns.items()}
