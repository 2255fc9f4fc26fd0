"""Counting candidates in one chunk of objects, whose events are in memory."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from sqlmine.engine.threads import share
from sqlmine.options.sequences import COUNTINGS
from sqlmine.sequential.counting import scan, timeline
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.load import Columns, Loaded
from sqlmine.sequential.counting.runner import Runner
from sqlmine.sequential.counting.timeline import OBJECT_END, SPAN_END
from sqlmine.sequential.levels import Candidates
from sqlmine.sequential.model import CDIST, CDIST_O, MOST

Review = Callable[[Array], None]  # Takes rows of join, right pattern and count, on any thread.

_SCANS_TO_PREPARE = 50
_BYTES_PER_END = 120
_MOST_WAYS = 2**31  # So that their sums fit 64 bits.
_WORTH_THREADS = 2_000_000  # Events scanned, at worst.
_TASKS_PER_THREAD = 3
_JOINS_PER_TASK = 100_000
_FIRST_FIND = 2_000  # Rows before a task's first review, which may raise the thresholds.
_LARGEST_FIND = 64_000


class Counter:
    def __init__(self, loaded: Loaded, columns: Columns, run: Runner, threads: int) -> None:
        self._run, self._threads, self._item_count = run, threads, len(loaded.segments)
        limits = loaded.limits
        run.expect(_SCANS_TO_PREPARE, len(columns["code"]))
        self._line = timeline.build(columns, self._item_count, limits, run)
        self._longest = int(np.diff(self._line.reach[:, OBJECT_END], prepend=0).max(initial=0))
        counting = COUNTINGS.index(limits.counting)
        summed = counting == CDIST_O and self._end_count() * _BYTES_PER_END * threads <= loaded.room
        scan_suffices = summed or counting not in (CDIST, CDIST_O)
        self._recounts = bool(limits.window) or not scan_suffices
        # Before a recount, the scan counts ends for cdist, and too many occurrences for cdist_o.
        bound = MOST if counting == CDIST else _MOST_WAYS if summed else 1
        self._method = scan.Method(counting, summed, bound if self._recounts else MOST)

    def _end_count(self) -> int:
        """cdist_o keeps the ends of each span apart, which a long span can make too many."""
        span_ends = self._line.reach[:, SPAN_END]
        firsts = np.flatnonzero(np.diff(span_ends, prepend=0))
        return int((span_ends[firsts] - firsts).sum())

    def _tally(self) -> scan.Tally:
        return scan.Tally(
            counts=np.zeros(self._item_count + 1, np.int64),
            marks=np.full(self._item_count + 1, -1, np.int64),
            touched=np.empty(self._item_count + 1, np.uint32),
            buckets=np.zeros(self._item_count + 1, np.uint32),
        )

    def item_counts(self) -> Array:
        tally = self._tally()
        self._run(scan.count_singles, self._line, self._method.counting, tally)
        return tally.counts[:-1]

    def count(
        self,
        candidates: Candidates,
        floors: Array,
        review: Review,
        first_join: Callable[[], int] = lambda: 0,
    ) -> None:
        """Give `review` the candidates that reach `floors`, which is by item, last joins first.

        It may raise the floors. Joins before `first_join()` are no longer wanted.
        """
        joins, events = candidates.joins, len(self._line.items)
        scans = len(candidates) if self._recounts else len(joins)
        # A pattern is in no more objects than it counts.
        scanned = int(min(candidates.effort.mean() * self._longest, events))
        self._run.expect(scans, scanned)
        fixed = (self._line, candidates.paths, candidates.last_items, self._method, floors)

        def worker() -> Callable[[tuple[int, int]], None]:
            own = self._memory()

            def do(task: tuple[int, int]) -> None:
                (low, high), most = task, _FIRST_FIND
                while (low := max(low, first_join())) < high and floors[0] >= 0:
                    found, high = self._run(
                        scan.count_candidates, joins, low, high, most, *fixed, *own
                    )
                    review(found.reshape(-1, 3))
                    most = min(4 * most, _LARGEST_FIND)

            return do

        if self._run.is_compiled and scans * scanned > _WORTH_THREADS:
            # With no joins, so that it compiles on this thread, where Ctrl-C ends it.
            self._run(scan.count_candidates, joins, 0, 0, 0, *fixed, *self._memory())
            tasks = _tasks(candidates.effort, self._threads)
            share(tasks, self._threads, worker, lambda: floors.fill(-1))
        else:
            worker()((0, len(joins)))

    def _memory(self) -> tuple[scan.Tally, Array | None]:
        """What one thread works in."""
        stamps = np.zeros(len(self._line.items) + 1, np.int64) if self._recounts else None
        return self._tally(), stamps


def _tasks(effort: Array, threads: int) -> list[tuple[int, int]]:
    """Ranges of joins, the last first."""
    shares = effort / effort.sum(dtype=float) * threads * _TASKS_PER_THREAD
    tasks = np.cumsum(shares + 1 / _JOINS_PER_TASK).astype(np.int64)
    bounds = [0, *(np.flatnonzero(np.diff(tasks)) + 1).tolist(), len(effort)]
    return list(pairwise(bounds))[::-1]
