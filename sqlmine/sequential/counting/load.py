"""Bringing the events out of DuckDB: all at once if they fit, else a chunk of objects at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import WarehouseError
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.frames import fetch
from sqlmine.sequential.model import Events, Limits

Columns = dict[str, Array]  # Those of `Events.rows`, with each event once.

_BYTES_PER_EVENT = 100
_BYTES_PER_EVENT_AND_THREAD = 15
_MOST_EVENTS = 2**30  # In a chunk, where 32 bits number them.


@dataclass(frozen=True)
class Loaded:
    chunks: list[Callable[[], Columns]]
    segments: Array  # By item.
    is_included: Array  # By item.
    line_counts: Array  # By item.
    limits: Limits
    bytes: int  # To count in.
    room: int  # The bytes left for patterns. Several chunks leave as many again for candidates.

    def with_included_items(self) -> Self:
        """Only the objects that hold one."""

        def narrowed(chunk: Callable[[], Columns]) -> Columns:
            columns = without_rare_items(chunk())
            objects = columns["object"]
            return _where(columns, np.isin(objects, objects[self.is_included[columns["code"]] > 0]))

        return replace(self, chunks=[partial(narrowed, chunk) for chunk in self.chunks])


def load(work: Workspace, events: Events, *, with_rare: bool) -> Loaded:
    """`with_rare` says that `events.rows` has the lines of rare items too."""
    codes = fetch(work, "sequential/codes", events=events)
    each = _BYTES_PER_EVENT + _BYTES_PER_EVENT_AND_THREAD * work.budget.threads
    largest = work.value("sequential/line_count", items=events.items, with_rare=with_rare)
    fitting = min(work.budget.spare * 2 // 3 // each, _MOST_EVENTS)
    chunks: list[Callable[[], Columns]]
    if largest <= fitting:
        columns = _columns(work, events.rows)
        chunks = [lambda: columns]
    else:
        rows = work.materialise(events.rows)
        sizes = work.table("sequential/object_sizes", rows=rows)
        longest = work.value("sequential/longest_object", sizes=sizes)
        if longest > fitting:
            raise WarehouseError(
                f"One object has {longest:,} events, which are counted together, and "
                f"{fitting:,} fit in memory. Raise `memory_limit` or the threshold, or split it "
                "with `object`, such as by day."
            )
        # A chunk's last object runs over, so leave room for it.
        count = -(-rows.row_count // max(fitting - longest, fitting // 2, 1))
        bounds = work.run("sequential/chunks", sizes=sizes, size=-(-rows.row_count // count))
        work.release(sizes)
        largest = min(fitting, max(size for *_, size in bounds))
        parts = (subquery("sequential/chunk", rows=rows, ends=ends) for *ends, _ in bounds)
        chunks = [partial(_columns, work, part) for part in parts]
    room = (work.budget.spare - largest * each) // min(len(chunks), 2)
    size = work.budget.spare - room if len(chunks) > 1 else largest * each
    return Loaded(
        chunks,
        codes["segment"],
        codes["is_included"],
        codes["line_count"],
        events.limits,
        size,
        room,
    )


def without_rare_items(columns: Columns) -> Columns:
    return _where(columns, columns["code"] >= 0)


def _columns(work: Workspace, rows: Name | Sql) -> Columns:
    columns = fetch(work, "engine/tables.select", relation=rows)
    is_new = np.zeros(len(columns["code"]), bool)
    is_new[:1] = True
    for column in columns.values():
        is_new[1:] |= column[1:] != column[:-1]
    return _where(columns, is_new)


def _where(columns: Columns, keep: Array) -> Columns:
    return columns if keep.all() else {name: each[keep] for name, each in columns.items()}
