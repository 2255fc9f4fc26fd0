"""Counting a level's candidates: in plain Python while the job is small, else compiled."""

import sys
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.options.sequences import COUNTINGS
from sqlmine.sequential.counting import scan, timeline
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.load import Loaded
from sqlmine.sequential.counting.timeline import SPAN_END
from sqlmine.sequential.levels import Patterns
from sqlmine.sequential.model import CDIST, CDIST_O, MOST, Limits

_SMALL_JOB = 500_000  # Events scanned, at worst. Python takes about as long as loading numba.
_SCAN_OVERHEAD = 30  # In events.
_SCANS_TO_PREPARE = 50
_BYTES_PER_END = 120
_MOST_WAYS = 2**31  # So that their sums fit 64 bits.
_TASKS_PER_THREAD = 3
_CANDIDATES_PER_TASK = 1_000_000
_COMPILED = "sqlmine.sequential.counting.compiled"


class Counter:
    def __init__(self, work: Workspace, loaded: Loaded, limits: Limits) -> None:
        self.work, self.segments = work, loaded.segments
        self._effort = len(loaded.columns["code"]) * _SCANS_TO_PREPARE
        self.line = timeline.build(loaded.columns, len(self.segments), limits, self._run)
        counting = COUNTINGS.index(limits.counting)
        summed = counting == CDIST_O and self._ends_fit()
        scan_suffices = summed or counting not in (CDIST, CDIST_O)
        self._recounts = bool(limits.window) or not scan_suffices
        # Before a recount, the scan counts ends for cdist, and too many occurrences for cdist_o.
        bound = MOST if counting == CDIST else _MOST_WAYS if summed else 1
        self._method = scan.Method(counting, summed, bound if self._recounts else MOST)

    def _ends_fit(self) -> bool:
        """cdist_o keeps the ends of each span apart, which a long span can make too many."""
        span_ends, firsts = np.unique(self.line.reach[:, SPAN_END], return_index=True)
        ends = int((span_ends - firsts).sum())
        return ends * _BYTES_PER_END * self.work.threads <= self.work.memory_limit

    @property
    def is_compiled(self) -> bool:
        return self._effort > _SMALL_JOB or _COMPILED in sys.modules

    def _run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self.is_compiled:
            from sqlmine.sequential.counting.compiled import kernel

            function = kernel(function)
        return function(*arguments)

    def _tally(self) -> scan.Tally:
        items = len(self.segments) + 1
        return scan.Tally(
            counts=np.zeros(items, np.int64),
            marks=np.full(items, -1, np.int64),
            touched=np.empty(items, np.uint32),
            buckets=np.zeros(items, np.uint32),
        )

    def items(self) -> Patterns:
        """Every item, as a pattern of its own."""
        events = np.arange(len(self.line.items))
        stretches = np.column_stack([events, events + 1, events, np.ones_like(events)])
        tally = self._tally()
        self._run(scan.count_items, self.line, stretches, self._method.counting, tally)
        paths = 2 * np.arange(len(self.segments), dtype=np.int32)[:, None] + 1
        return Patterns(paths, self.segments, self.segments, tally.counts[:-1], tally.counts[:-1])

    def counts_of(self, patterns: Patterns) -> Array:
        """The counts of any patterns that occur."""
        if patterns.size == 1:
            return self.items().counts[patterns.last_items]
        rows = np.arange(len(patterns))
        joins = np.column_stack([rows, patterns.paths[:, -1] & 1, rows, rows + 1])
        self._effort += len(joins) * (len(self.line.items) + _SCAN_OVERHEAD)
        floors = np.ones(len(self.segments), np.int64)
        return self.worker(patterns.paths[:, :-1].copy(), patterns.last_items, floors)(joins)[:, 3]

    def worker(self, paths: Array, last_items: Array, floors: Array) -> Callable[[Array], Array]:
        """A function from joins to the rows of `scan.count_candidates`, sorted, for one thread."""
        tally = self._tally()
        used = np.zeros(len(self.line.items) + 1, np.int64) if self._recounts else None
        fixed = (self.line, paths, last_items, self._method, floors, tally, used)

        def count(joins: Array) -> Array:
            found: Array = self._run(scan.count_candidates, joins, *fixed).reshape(-1, 4)
            return found[np.lexsort((found[:, 1], found[:, 2] & 1, found[:, 0]))]

        return count

    def count(
        self, level: Patterns, joins: Array, floors: Array, review: Callable[[Array], None]
    ) -> None:
        """Give `review` what each task finds. It may raise `floors`, which is by item."""
        candidates = joins[:, 3] - joins[:, 2]
        scans = int(candidates.sum()) if self._recounts else len(joins)
        self._effort += scans * (len(self.line.items) + _SCAN_OVERHEAD)
        if self.is_compiled and _COMPILED not in sys.modules:
            self.work.observer.stage("Loading the compiled counter")
        fixed = (level.paths, level.last_items, floors)
        self.worker(*fixed)(joins[:0])  # So that it compiles on this thread, where Ctrl-C ends it.

        def reviewed() -> Callable[[Array], None]:
            count = self.worker(*fixed)
            return lambda task: review(count(task))

        threads = self.work.threads if self.is_compiled else 1
        effort = level.counts[joins[:, 0]].astype(float)
        shares = effort / effort.sum() * threads * _TASKS_PER_THREAD
        tasks = np.cumsum(shares + candidates / _CANDIDATES_PER_TASK).astype(np.int64)
        bounds = [0, *(np.flatnonzero(np.diff(tasks)) + 1).tolist(), len(joins)]
        share(
            (joins[low:high] for low, high in pairwise(bounds)),
            threads,
            reviewed,
            lambda: floors.fill(-1),
        )
