"""Giving DuckDB the patterns that are held in arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.sequential.levels import Patterns

_SPARE_BYTES_PER_STEP = 2_000  # A step takes about 60 in a frame, so a frame is a small share.
_FEWEST_STEPS = 100_000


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
