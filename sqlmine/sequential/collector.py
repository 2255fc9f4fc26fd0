"""Holding what GSP finds, within `top`, `max_patterns` and the memory that there is."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, TooManyPatterns
from sqlmine.options.mining import DEFAULT_TOP
from sqlmine.sequential.counting.support import SupportCounter
from sqlmine.sequential.forecast import will_explode
from sqlmine.sequential.levels import Patterns, store_patterns
from sqlmine.sequential.model import MOST, SequenceGoal, Sequences
from sqlmine.thresholds import TopK

_COPIES = 2  # Of a level: to sort it, or for its joins.
_SLACK = 1_000_000  # Bytes that are not worth a refusal.


def too_many(limit: int, fix: str = "") -> TooManyPatterns:
    return TooManyPatterns(
        f"More than {limit:,} sequences reach the threshold, so the run stopped at `max_patterns`. "
        f"Use a higher `min_support` or `min_count`{fix}; a lower `max_size`; or a limit such as "
        "`max_gap`. A higher `max_patterns` allows more."
    )


class SequenceCollector:
    """Under `top`, every level stays in memory, and loses sequences as the thresholds rise.
    Otherwise a finished level is final, and moves to DuckDB if memory is short.
    """

    def __init__(self, work: Workspace, counter: SupportCounter, goal: SequenceGoal) -> None:
        self._work, self._counter, self._goal = work, counter, goal
        self._top = TopK(goal.min_counts, goal.top)
        # By item. The counter reads this as it goes, and makes it negative to stop its threads.
        self.thresholds = np.array(goal.min_counts, np.int64)[counter.segments]
        self._held: list[Patterns] = []  # The items, and the levels that have not moved.
        self._offered: list[Patterns] = []  # Parts of the level that is being counted.
        self._moved: list[Table] = []
        self._levels: list[Level] = []
        self._started = time.perf_counter()
        self._lock = threading.Lock()

    @contextmanager
    def making_room_after(self, level: Patterns) -> Iterator[None]:
        """Around the work on the next level. It refuses to start if too many are sure to come."""
        self._work.observer.stage(f"Counting sequences of {level.size + 1} items")
        self._started = time.perf_counter()
        items = self._held[0].last_items
        if will_explode(self._counter.in_hand, self._goal, self.thresholds, items, level):
            raise self._refusal()
        with self._work.budget.lending(2 * self._bytes()):
            yield

    def offer(self, part: Patterns) -> None:
        """Take part of the level that is being counted, from any thread."""
        with self._lock:
            self._offered.append(part)
            self._rank(part.take(part.needs_no_pruning) if self._goal.counts_can_grow else part)
            self._check_size()

    def offered(self) -> Patterns:
        """Hand back those parts as one level, in order."""
        level, self._offered = Patterns.together(self._offered), []
        groups = 2 * level.parents + (level.paths[:, -1] & 1)
        return level.take(np.argsort(groups << 32 | level.suffixes))

    def add(self, level: Patterns, candidates: int, pruned: int = 0) -> Patterns:
        """Take a finished level, and return those of it that reach their threshold."""
        self._held.append(self._frequent(level))
        if self._goal.counts_can_grow and level.size > 1:  # `offer` could not be sure of these.
            self._rank(level.take(~level.needs_no_pruning))
        level = self._held[-1]
        if not self._goal.top and len(level) and self._bytes() > self._counter.room // 4:
            self._move_finished_levels()
        self._check_size()
        if len(level) and level.counts.max() == MOST:
            raise InputError(
                f"A sequence of {level.size} items has more than 2^63 occurrences, which is past "
                f"counting. Give `max_size` {level.size - 1}, or a limit such as `max_span`."
            )
        seconds = time.perf_counter() - self._started
        self._levels.append(Level(level.size, len(level), candidates, pruned, seconds))
        self._work.observer.level(self._levels[-1])
        return level

    def sequences(self) -> Sequences:
        rows = subquery("engine/tables.union", relations=[*self._moved, self._store(self._held)])
        longest = max((level.size for level in self._held if len(level)), default=0)
        return Sequences(rows, self._row_count(), longest, self._top.min_counts, self._levels)

    def _rank(self, patterns: Patterns) -> None:
        """Count these towards `top`, and drop whatever then falls under a threshold."""
        if not self._goal.top or not len(patterns):
            return
        segments = self._counter.segments[patterns.last_items] + 1
        if self._top.add(arrays.histogram(segments, patterns.strengths, np.ones(len(patterns)))):
            raised = np.array(self._top.min_counts)[self._counter.segments]
            np.copyto(self.thresholds, raised, where=self.thresholds >= 0)
            self._held = [self._frequent(level) for level in self._held]
            self._offered = self._offered and [self._frequent(Patterns.together(self._offered))]

    def _frequent(self, patterns: Patterns) -> Patterns:
        reaches = patterns.strengths >= self.thresholds[patterns.last_items]
        return patterns if reaches.all() else patterns.take(reaches)

    def _move_finished_levels(self) -> None:
        finished, self._held[1:-1] = self._held[1:-1], []
        if finished:
            self._moved.append(self._store(finished))

    def _store(self, levels: list[Patterns]) -> Table:
        return store_patterns(self._work, levels, self._counter.segments, self._moved_rows())

    def _moved_rows(self) -> int:
        return sum(table.row_count for table in self._moved)

    def _row_count(self) -> int:
        return self._moved_rows() + sum(map(len, self._held + self._offered))

    def _bytes(self) -> int:
        return _COPIES * sum(each.bytes for each in self._held + self._offered)

    def _check_size(self) -> None:
        if self._row_count() > self._goal.limit:
            raise self._refusal()
        if self._bytes() > self._counter.room + _SLACK:
            raise TooManyPatterns(
                f"The sequences of {(self._held + self._offered)[-1].size:,} items do not fit in "
                "memory. Use a higher `min_support` or `min_count`, a lower `max_size`, or a "
                "higher `memory_limit`."
            )

    def _refusal(self) -> TooManyPatterns:
        goal = self._goal
        top = min(DEFAULT_TOP, (goal.limit - len(self._held[0])) // len(goal.min_counts))
        fits = top > 0 and not goal.top
        return too_many(goal.limit, f"; `top` {top}, which finds one that fits" if fits else "")
