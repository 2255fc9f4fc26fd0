"""The frequent patterns of one size, as arrays.

A pattern is a list of steps. A step is twice an item's code, plus 1 if the item opens an element.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from sqlmine.engine import arrays
from sqlmine.sequential.counting.bits import Array


@dataclass(frozen=True)
class Patterns:
    """Sorted by parent, then by whether the last item opens an element, then by that item."""

    paths: Array  # A row of steps for each.
    parents: (
        Array  # The pattern without its last item, in the level before. At size 1, the segment.
    )
    suffixes: Array  # The pattern without its first item, likewise.
    counts: Array
    strengths: Array  # The least count among it and its contiguous subsequences.

    def __len__(self) -> int:
        return len(self.paths)

    @property
    def size(self) -> int:
        return int(self.paths.shape[1])

    @property
    def last_items(self) -> Array:
        return self.paths[:, -1] >> 1

    def take(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def extended(self, found: Array) -> Self:
        """The next level, from rows of left pattern, right pattern, last step and count."""
        left, right, step, counts = found.T
        paths = np.column_stack([self.paths[left], step.astype(np.int32)])
        strengths = np.minimum(counts, np.minimum(self.strengths[left], self.strengths[right]))
        return type(self)(paths, left, right, counts, strengths)

    def links(self) -> Any:
        """What the join reads."""
        return _frame(
            id=np.arange(len(self)),
            parent=self.parents,
            suffix=self.suffixes,
            opens=self.paths[:, -1] & 1,
        )


def as_frame(levels: list[Patterns], segments: Array) -> Any:
    """id, segment, steps, codes (a list for each element, from 1), size, count and strength."""
    steps = np.concatenate([level.paths.ravel() for level in levels])
    sizes = np.repeat([level.size for level in levels], [len(level) for level in levels])
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    element_offsets = np.append(np.flatnonzero(steps & 1), len(steps))
    elements = arrays.to_lists(element_offsets, (steps >> 1) + 1)
    return _frame(
        id=np.arange(len(sizes)),
        segment=segments[steps[offsets[:-1]] >> 1],
        steps=arrays.to_lists(offsets, steps),
        codes=pa.LargeListArray.from_arrays(
            arrays.to_arrow(np.searchsorted(element_offsets, offsets)), elements
        ),
        size=sizes.astype(np.int32),
        count=np.concatenate([level.counts for level in levels]),
        strength=np.concatenate([level.strengths for level in levels]),
    )


def _frame(**columns: Any) -> Any:
    return arrays.frame(
        **{
            name: arrays.to_arrow(np.ascontiguousarray(column))
            if isinstance(column, np.ndarray)
            else column
            for name, column in columns.items()
        }
    )


def fetch(table: Any) -> dict[str, Array]:
    """An Arrow table of numbers without NULLs, by column."""
    empty = [np.empty(0, np.int64)] * table.num_columns
    chunks = arrays.chunks(table) or [empty]
    columns = map(np.concatenate, zip(*chunks, strict=True))
    return dict(zip(table.column_names, columns, strict=True))
