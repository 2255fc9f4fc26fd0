"""Patterns and candidates of one size, as arrays, and as a table for DuckDB.

A pattern's path is a list of steps. A step is twice an item's code, plus 1 if the item opens an
element. With a, b and c coded 0, 1 and 2, {a, b} -> {c} is [1, 2, 5].
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.sequential.model import MOST

_SPARE_BYTES_PER_STEP = 2_000  # A step takes about 60 in a frame, so a frame is a small share.
_FEWEST_STEPS = 100_000


@dataclass(frozen=True)
class Candidates:
    """Each is a left pattern, followed by the last item of a right pattern."""

    paths: Array  # Of the left patterns.
    last_items: Array  # Of the right patterns.
    # The rows of sql/sequential/join.sql: a left pattern, whether the new item opens an element,
    # and a range of right patterns. Left patterns that begin alike are together.
    joins: Array
    # Neither pattern may be under the threshold, which can rise while the candidates are counted.
    left_strengths: Array  # By join.
    right_strengths: Array

    @classmethod
    def unbounded(cls, paths: Array, last_items: Array, joins: Array) -> Self:
        """Candidates that are to be counted whatever their parts' strengths are."""
        return cls(
            paths, last_items, joins, np.full(len(joins), MOST), np.full(len(last_items), MOST)
        )

    def __len__(self) -> int:
        return int((self.joins[:, 3] - self.joins[:, 2]).sum())

    def only(self, joins: Array, rights: Array) -> Self:
        """The candidates that pair joins[i] with rights[i]. Both must be in order."""
        firsts = np.flatnonzero(np.diff(joins, prepend=-1))
        kept = joins[firsts]
        ranges = np.column_stack([self.joins[kept, :2], firsts, np.append(firsts[1:], len(joins))])
        strengths = self.left_strengths[kept], self.right_strengths[rights]
        return type(self)(self.paths, self.last_items[rights], ranges, *strengths)

    def paths_of(self, found: Array) -> Array:
        """The paths of some candidates. A row of `found` begins with a join and a right pattern."""
        joins, rights = found[:, 0], found[:, 1]
        steps = 2 * self.last_items[rights] + self.joins[joins, 1].astype(np.int32)
        return np.column_stack([self.paths[self.joins[joins, 0]], steps])


@dataclass(frozen=True)
class Patterns:
    """Sorted by parent, then by whether the last item opens an element, then by that item."""

    paths: Array  # A row of steps for each.
    parents: Array  # The row, in the level before, of the pattern without its last item,
    suffixes: Array  # and without its first. At size 1, both are the segment.
    counts: Array
    strengths: Array  # The least count among the pattern and its contiguous subsequences.
    antecedent_counts: Array  # Of the pattern without its last element; 0 if it has only one.
    consequent_counts: Array  # Of its last element.

    @classmethod
    def first(cls, paths: Array, segments: Array, counts: Array) -> Self:
        """Patterns with no level before them."""
        return cls(paths, segments, segments, counts, counts, np.zeros_like(counts), counts)

    def __len__(self) -> int:
        return len(self.paths)

    @property
    def size(self) -> int:
        return int(self.paths.shape[1])

    @property
    def last_items(self) -> Array:
        return self.paths[:, -1] >> 1

    @property
    def needs_no_pruning(self) -> Array:
        """By pattern: whether its only contiguous subsequences are the two that were joined."""
        return np.asarray((self.paths & 1).all(axis=1) | (self.size == 2))

    @property
    def bytes(self) -> int:
        return sum(column.nbytes for column in vars(self).values())

    @classmethod
    def together(cls, parts: list[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def take(self, rows: Array | slice) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def extended(self, candidates: Candidates, found: Array) -> Self:
        """The next level, from rows of join, right pattern and count."""
        left, right, counts = candidates.joins[found[:, 0], 0], found[:, 1], found[:, 2]
        strengths = np.minimum(counts, np.minimum(self.strengths[left], self.strengths[right]))
        paths = candidates.paths_of(found)
        earlier = np.where(paths[:, -1] & 1, self.counts[left], self.antecedent_counts[left])
        later = np.where(earlier, self.consequent_counts[right], counts)
        return type(self)(paths, left, right, counts, strengths, earlier, later)


def store_patterns(
    work: Workspace, levels: list[Patterns], segments: Array, first_id: int = 0
) -> Table:
    """One row per pattern of these levels. `segments` is by item.

    The columns are id, segment, steps, codes (a list for each element, from 1), size, count,
    strength, antecedent_count and consequent_count.
    """
    steps = max(work.budget.spare // _SPARE_BYTES_PER_STEP, _FEWEST_STEPS)

    def frames(first: int) -> Iterator[Any]:
        for level in levels:
            rows = steps // level.size + 1
            for start in range(0, max(len(level), 1), rows):
                yield _frame(level.take(slice(start, start + rows)), segments, first + start)
            first += len(level)

    if sum(level.paths.size for level in levels) <= steps:  # One statement for them all.
        return work.store([pa.concat_tables(frames(first_id))])
    return work.store(frames(first_id))


def _frame(level: Patterns, segments: Array, first_id: int) -> Any:
    steps, offsets = level.paths.ravel(), level.size * np.arange(len(level) + 1)
    element_offsets = np.append(np.flatnonzero(steps & 1), len(steps))
    elements = arrays.to_lists(element_offsets, (steps >> 1) + 1)
    return arrays.frame(
        id=first_id + np.arange(len(level)),
        segment=segments[level.last_items],
        steps=arrays.to_lists(offsets, steps),
        codes=pa.LargeListArray.from_arrays(
            arrays.to_arrow(np.searchsorted(element_offsets, offsets)), elements
        ),
        size=np.full(len(level), level.size, np.int32),
        count=level.counts,
        strength=level.strengths,
        antecedent_count=level.antecedent_counts,
        consequent_count=level.consequent_counts,
    )
