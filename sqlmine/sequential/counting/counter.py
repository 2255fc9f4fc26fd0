"""Counting candidates in one chunk of objects, whose events are in memory."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.threads import share
from sqlmine.options.sequences import COUNTINGS
from sqlmine.sequential.counting import scan, timeline
from sqlmine.sequential.counting.chunks import Columns, EventChunks
from sqlmine.sequential.counting.ends import ScanMethod
from sqlmine.sequential.counting.timeline import SPAN_END
from sqlmine.sequential.levels import Candidates
from sqlmine.sequential.model import CDIST, CDIST_O, MOST

Review = Callable[[Array], None]  # Takes rows of join, right pattern and count, on any thread.

_BYTES_PER_END = 120
_MOST_WAYS = 2**31  # So that their sums fit 64 bits.
_TASKS_PER_THREAD = 3
_JOINS_PER_TASK = 100_000
_FIRST_FIND = 2_000  # Rows before a task's first review, which may raise the thresholds.
_LARGEST_FIND = 64_000


class ChunkCounter:
    """Prepares the events for `scan.py`, and shares the joins among threads."""

    def __init__(self, chunks: EventChunks, columns: Columns, threads: int) -> None:
        self._threads, limits = threads, chunks.limits
        self._line = timeline.build(columns, len(chunks.segments), limits)
        counting = COUNTINGS.index(limits.counting)
        summed = counting == CDIST_O and self._end_count() * _BYTES_PER_END * threads <= chunks.room
        scan_suffices = summed or counting not in (CDIST, CDIST_O)
        self._recounts = bool(limits.window) or not scan_suffices
        # Before a recount, the scan counts ends for cdist, and too many occurrences for cdist_o.
        bound = MOST if counting == CDIST else _MOST_WAYS if summed else 1
        self._method = ScanMethod(counting, summed, bound if self._recounts else MOST)

    def _end_count(self) -> int:
        """The most rows of `ends` that cdist_o could need. A long span can make them too many."""
        span_ends = self._line.reach[:, SPAN_END]
        firsts = np.flatnonzero(np.diff(span_ends, prepend=0))
        return int((span_ends[firsts] - firsts).sum())

    def item_counts(self) -> Array:
        return scan.count_singles(self._line, self._method.counting)

    def cover(self, path: Array) -> Array:
        """One event of each object that holds a pattern, in order. The counting must be cobj."""
        return scan.find_cover(self._line, path, self._method, self._stamps())

    def count(
        self,
        candidates: Candidates,
        thresholds: Array,
        review: Review,
        first_join: Callable[[], int] = lambda: 0,
    ) -> None:
        """Give `review` the candidates that reach `thresholds`, which is by item, last joins first.

        It may raise the thresholds. Joins before `first_join()` are no longer wanted.
        """
        fixed = (self._line, scan.Joins(*vars(candidates).values()), self._method, thresholds)

        def do(task: tuple[int, int]) -> None:
            (low, high), most, stamps = task, _FIRST_FIND, self._stamps()
            while (low := max(low, first_join())) < high and thresholds[0] >= 0:
                found, high = scan.count_candidates(low, high, most, *fixed, stamps)
                review(found.reshape(-1, 3))
                most = min(4 * most, _LARGEST_FIND)

        tasks = _tasks(candidates.left_strengths, self._threads)
        share(tasks, self._threads, lambda: do, lambda: thresholds.fill(-1))

    def _stamps(self) -> Array:
        return np.zeros(len(self._line.items) + 1 if self._recounts else 0, np.int64)


def _tasks(effort: Array, threads: int) -> list[tuple[int, int]]:
    """Ranges of joins of about equal effort, the last first."""
    shares = effort / effort.sum(dtype=float) * threads * _TASKS_PER_THREAD
    tasks = np.cumsum(shares + 1 / _JOINS_PER_TASK).astype(np.int64)
    bounds = [0, *(np.flatnonzero(np.diff(tasks)) + 1).tolist(), len(effort)]
    return list(pairwise(bounds))[::-1]
