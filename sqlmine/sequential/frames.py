"""Giving DuckDB the patterns that are held in arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name
from sqlmine.engine.workspace import Workspace
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.levels import Patterns

_BYTES_PER_STEP = 60  # In a frame, and while that is built.
_SHARE = 32  # A frame that DuckDB reads in place lasts as long as the run, so it must be small.


def send(work: Workspace, **columns: Array) -> Name:
    frame = arrays.frame(**columns)
    return (
        work.register(frame) if frame.nbytes * _SHARE < work.budget.spare else work.store([frame])
    )


def send_patterns(work: Workspace, levels: list[Patterns], segments: Array, first: int = 0) -> Name:
    """One row per pattern, in `levels` of any sizes. `segments` is by item.

    The columns are id (from `first`), segment, steps, codes (a list for each element, from 1),
    size, count, strength, antecedent_count and consequent_count.
    """
    most = work.budget.spare // _SHARE // _BYTES_PER_STEP
    if sum(level.paths.size for level in levels) <= most:
        return work.register(_pattern_frame(levels, segments, first))
    return work.store(_slices(levels, segments, first, max(most, 100_000)))


def _slices(levels: list[Patterns], segments: Array, first: int, steps: int) -> Iterator[Any]:
    for level in levels:
        rows = steps // level.size + 1
        for start in range(0, len(level), rows):
            yield _pattern_frame([level.take(slice(start, start + rows))], segments, first + start)
        first += len(level)


def _pattern_frame(levels: list[Patterns], segments: Array, first: int) -> Any:
    steps = np.concatenate([level.paths.ravel() for level in levels])
    sizes = np.repeat([level.size for level in levels], [len(level) for level in levels])
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    element_offsets = np.append(np.flatnonzero(steps & 1), len(steps))
    elements = arrays.to_lists(element_offsets, (steps >> 1) + 1)
    return arrays.frame(
        id=first + np.arange(len(sizes)),
        segment=segments[steps[offsets[:-1]] >> 1],
        steps=arrays.to_lists(offsets, steps),
        codes=pa.LargeListArray.from_arrays(
            arrays.to_arrow(np.searchsorted(element_offsets, offsets)), elements
        ),
        size=sizes.astype(np.int32),
        count=np.concatenate([level.counts for level in levels]),
        strength=np.concatenate([level.strengths for level in levels]),
        antecedent_count=np.concatenate([level.antecedent_counts for level in levels]),
        consequent_count=np.concatenate([level.consequent_counts for level in levels]),
    )
