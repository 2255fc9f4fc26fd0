"""The patterns found so far, and each segment's threshold."""

import threading

import numpy as np

from sqlmine.errors import TooManyPatterns
from sqlmine.options.mining import DEFAULT_TOP
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.levels import Patterns

_BYTES_PER_STEP = 24  # In the level, in the frame that DuckDB reads, and while that is built.


def too_many(limit: int, fix: str = "") -> TooManyPatterns:
    return TooManyPatterns(
        f"More than {limit:,} sequences reach the threshold, so the run stopped at `max_patterns`. "
        f"Use a higher `min_support` or `min_count`{fix}; a lower `max_size`; or a limit such as "
        "`max_gap`. A higher `max_patterns` allows more."
    )


class Ledger:
    """Under `top`, a segment's threshold rises until at most that many patterns of two or more
    items reach it. More than `limit` patterns in all is an error.
    """

    def __init__(
        self, segments: Array, floors: list[int], top: int | None, limit: int, memory: int
    ) -> None:
        self.segments, self.top, self.limit, self.memory = segments, top, limit, memory
        self.thresholds = np.array(floors, np.int64)
        self.floors = self.thresholds[segments]  # By item. The counter reads this as it goes.
        self.levels: list[Patterns] = []
        self._batches: list[Patterns] = []  # Of the level in hand.
        self._unranked = 0
        self._lock = threading.Lock()

    def review(self, batch: Patterns, *, is_sure: bool) -> None:
        """Take in part of a level. Unless it `is_sure`, pruning may yet weaken it."""
        with self._lock:
            self._batches.append(batch)
            self._unranked += len(batch)
            if is_sure and 4 * self._unranked > (self.top or 0):  # Ranking sorts all that is held.
                self._raise_thresholds()
            self._check()

    def gathered(self) -> Patterns:
        """The level in hand, in order."""
        batches = sorted(self._batches, key=lambda b: (*b.parents[:1], *b.paths[:1, -1] & 1))
        self._batches = []
        columns = zip(*(vars(batch).values() for batch in batches), strict=True)
        return Patterns(*map(np.concatenate, columns))

    def add(self, level: Patterns) -> Patterns:
        """Take in a whole level, and return those of it that reach the threshold."""
        self.levels.append(self._frequent(level))
        self._raise_thresholds()
        self._check()
        return self.levels[-1]

    def _frequent(self, patterns: Patterns) -> Patterns:
        return patterns.take(patterns.strengths >= self.thresholds[self._segments_of(patterns)])

    def _segments_of(self, patterns: Patterns) -> Array:
        return self.segments[patterns.last_items]

    def _raise_thresholds(self) -> None:
        ranked, self._unranked = self.levels[1:] + self._batches, 0
        if not self.top or sum(map(len, ranked)) <= self.top:
            return
        segments = np.concatenate([self._segments_of(each) for each in ranked])
        strengths = np.concatenate([each.strengths for each in ranked])
        sizes = np.bincount(segments, minlength=len(self.thresholds))
        over = np.flatnonzero(sizes > self.top)
        first_out = np.lexsort((-strengths, segments))[(np.cumsum(sizes) - sizes)[over] + self.top]
        self.thresholds[over] = np.maximum(self.thresholds[over], strengths[first_out] + 1)
        if self.floors[0] >= 0:  # Else the run is being stopped.
            self.floors[:] = self.thresholds[self.segments]
        self.levels = [self._frequent(level) for level in self.levels]
        self._batches = [self._frequent(batch) for batch in self._batches]

    def _check(self) -> None:
        held = self.levels + self._batches
        if sum(map(len, held)) > self.limit:
            raise self.refusal()
        if sum(each.paths.size for each in held) * _BYTES_PER_STEP > self.memory:
            raise TooManyPatterns(
                f"The sequences of up to {held[-1].size:,} items do not fit in memory. Use a "
                "higher `min_support` or `min_count`, a lower `max_size`, or a higher "
                "`memory_limit`."
            )

    def refusal(self) -> TooManyPatterns:
        top = min(DEFAULT_TOP, (self.limit - len(self.levels[0])) // len(self.thresholds))
        fits = top > 0 and not self.top
        return too_many(self.limit, f"; `top` {top}, which finds one that fits" if fits else "")
