"""The patterns found so far, and each segment's threshold."""

import threading

import numpy as np

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.options.mining import DEFAULT_TOP
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.frames import send_patterns
from sqlmine.sequential.levels import Patterns
from sqlmine.sequential.model import Search

_COPIES = 2  # Of a level: to sort it, or for its joins.
_SLACK = 1_000_000  # Bytes that are not worth a refusal.


def too_many(limit: int, fix: str = "") -> TooManyPatterns:
    return TooManyPatterns(
        f"More than {limit:,} sequences reach the threshold, so the run stopped at `max_patterns`. "
        f"Use a higher `min_support` or `min_count`{fix}; a lower `max_size`; or a limit such as "
        "`max_gap`. A higher `max_patterns` allows more."
    )


class Ledger:
    """Under `top`, a segment's threshold rises until at most that many patterns of two or more
    items reach it. Otherwise a finished level is final, and moves to DuckDB if `room` is short.
    """

    def __init__(self, work: Workspace, search: Search, segments: Array, room: int) -> None:
        self.search, self.thresholds = search, np.array(search.floors, np.int64)
        self.floors = self.thresholds[segments]  # By item. The counter reads this as it goes.
        self.levels: list[Patterns] = []  # The items, and the levels that have not moved.
        self._work, self._segments, self._room = work, segments, room
        self._batches: list[Patterns] = []  # Of the level in hand.
        self._moved: list[Name] = []
        self._moved_rows = self._unranked = 0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._moved_rows + sum(map(len, self.levels + self._batches))

    @property
    def bytes(self) -> int:
        return _COPIES * sum(each.bytes for each in self.levels + self._batches)

    def review(self, batch: Patterns) -> None:
        """Take in part of a level."""
        with self._lock:
            self._batches.append(batch)
            self._unranked += len(batch)
            if 4 * self._unranked > (self.search.top or 0):  # Ranking sorts all that is held.
                self._raise_thresholds()
            self._check()

    def gathered(self) -> Patterns:
        """The level in hand, in order."""
        level, self._batches = Patterns.together(self._batches), []
        groups = 2 * level.parents + (level.paths[:, -1] & 1)
        return level.take(np.argsort(groups << 32 | level.suffixes))

    def add(self, level: Patterns) -> Patterns:
        """Take in a whole level, and return those of it that reach the threshold."""
        self.levels.append(self._frequent(level))
        self._raise_thresholds()
        can_move = not self.search.top and len(self.levels) > 2 and len(self.levels[-1])
        if can_move and self.bytes > self._room // 4:
            finished, self.levels[1:-1] = self.levels[1:-1], []
            self._moved.append(self._send(finished))
            self._moved_rows += sum(map(len, finished))
        self._check()
        return self.levels[-1]

    def found(self) -> Name | Sql:
        """Every pattern, with the columns of `send_patterns`."""
        return subquery("sequential/all_found", parts=[*self._moved, self._send(self.levels)])

    def _send(self, levels: list[Patterns]) -> Name:
        return send_patterns(self._work, levels, self._segments, self._moved_rows)

    def _frequent(self, patterns: Patterns) -> Patterns:
        reaches = patterns.strengths >= self.thresholds[self._segments_of(patterns)]
        return patterns if reaches.all() else patterns.take(reaches)

    def _segments_of(self, patterns: Patterns) -> Array:
        return self._segments[patterns.last_items]

    def _raise_thresholds(self) -> None:
        top, self._unranked = self.search.top, 0
        if not top or len(self) - len(self.levels[0]) <= top:
            return
        sure = [b.take(b.is_settled) if self.search.prunes else b for b in self._batches]
        ranked = self.levels[1:] + sure
        segments = np.concatenate([self._segments_of(each) for each in ranked])
        strengths = np.concatenate([each.strengths for each in ranked])
        sizes = np.bincount(segments, minlength=len(self.thresholds))
        over = np.flatnonzero(sizes > top)
        first_out = np.lexsort((-strengths, segments))[(np.cumsum(sizes) - sizes)[over] + top]
        self.thresholds[over] = np.maximum(self.thresholds[over], strengths[first_out] + 1)
        if self.floors[0] >= 0:  # Else the run is being stopped.
            self.floors[:] = self.thresholds[self._segments]
        self.levels = [self._frequent(level) for level in self.levels]
        self._batches = self._batches and [self._frequent(Patterns.together(self._batches))]

    def _check(self) -> None:
        if len(self) > self.search.limit:
            raise self.refusal()
        if self.bytes > self._room + _SLACK:
            raise TooManyPatterns(
                f"The sequences of {(self.levels + self._batches)[-1].size:,} items do not fit in "
                "memory. Use a higher `min_support` or `min_count`, a lower `max_size`, or a "
                "higher `memory_limit`."
            )

    def refusal(self) -> TooManyPatterns:
        limit = self.search.limit
        top = min(DEFAULT_TOP, (limit - len(self.levels[0])) // len(self.thresholds))
        fits = top > 0 and not self.search.top
        return too_many(limit, f"; `top` {top}, which finds one that fits" if fits else "")
