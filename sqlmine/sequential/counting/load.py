"""Bringing the events out of DuckDB."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import WarehouseError
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.levels import fetch
from sqlmine.sequential.model import Events

_BYTES_PER_EVENT = 160


@dataclass(frozen=True)
class Loaded:
    columns: dict[str, Array]  # Those of `Events.rows`, with each event once.
    segments: Array  # By item.
    is_included: Array  # By item.

    def where(self, keep: Array) -> Self:
        if keep.all():
            return self
        return replace(self, columns={name: each[keep] for name, each in self.columns.items()})

    def with_included_items(self) -> Self:
        """Only the objects that hold one."""
        objects = self.columns["object"]
        return self.where(np.isin(objects, objects[self.is_included[self.columns["code"]] > 0]))


def load(work: Workspace, events: Events) -> Loaded:
    codes = fetch(work.arrow("sequential/codes", events=events))
    line_count = int(codes["line_count"].sum())
    if line_count * _BYTES_PER_EVENT > work.memory_limit or line_count >= 2**31:
        raise WarehouseError(
            f"Counting {line_count:,} events needs about "
            f"{line_count * _BYTES_PER_EVENT / 1e6:,.0f} MB, of {work.memory_limit / 1e6:,.0f} MB "
            "allowed, and takes at most 2^31 of them. Raise `memory_limit` or the threshold, or "
            "mine fewer rows with `where`."
        )
    columns = fetch(work.arrow("engine/select", relation=events.rows))
    is_new = np.arange(len(columns["code"])) == 0
    for column in columns.values():
        is_new[1:] |= column[1:] != column[:-1]
    return Loaded(columns, codes["segment"], codes["is_included"]).where(is_new)
