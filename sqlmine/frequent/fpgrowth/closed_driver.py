"""Sharing the search for closed or maximal itemsets among threads."""

import threading
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.threads import share
from sqlmine.frequent.fpgrowth import closed
from sqlmine.frequent.fpgrowth.closed import Found, Memory, Occurrences
from sqlmine.frequent.fpgrowth.kernels import NO_RECORDS, NO_ROOM
from sqlmine.frequent.fpgrowth.layout import Limits, Lists, Numbers, Trees, numbers
from sqlmine.frequent.fpgrowth.search import result_bytes
from sqlmine.frequent.fpgrowth.tree import runs_of_slots
from sqlmine.frequent.model import Goal

_FIRST_ROOM = 1 << 18
_FIRST_ROWS = 1 << 19
_VALUES_PER_ROW = 16
_TASKS_PER_THREAD = 32


class ClosedSearch:
    """The counterpart of `Search`, and what its threads share."""

    def __init__(
        self, goal: Goal, limits: Limits, symbols: NDArray[np.int32], threads: int
    ) -> None:
        self.goal, self.limits, self.symbols, self.threads = goal, limits, symbols, threads
        self._batches = [(np.empty(0, np.int32), numbers(0), numbers(0))]
        self._sizes: Counter[int] = Counter()
        self._lock = threading.Lock()

    def grow(self, tree: Trees, roots: range) -> None:
        data, rows = _occurrences(tree), min(_FIRST_ROWS, self.goal.max_found + 1)
        if not closed.search.signatures:  # type: ignore[attr-defined]
            _Searcher(self, data, 1).search_once(0, 0)  # To compile, where Ctrl-C can end it.
        tasks = runs_of_slots(tree, self.threads * _TASKS_PER_THREAD, roots)
        share(tasks[::-1], self.threads, lambda: _Searcher(self, data, rows).search, self._stop)

    def add(self, found: Found, finished: int) -> None:
        """Keep the finished rows. The others will be found again, but show an explosion too."""
        sizes, counts = found.sizes[:finished], found.counts[:finished]
        with self._lock:
            self.goal.check(self._sizes + _by_size(found.sizes[: found.used[0]]))
            self._sizes += _by_size(sizes)
        self._batches.append((found.values[: sizes.sum()].copy(), sizes.copy(), counts.copy()))

    def finish(self) -> dict[int, int]:
        return dict(sorted(self._sizes.items()))

    def portions(self, room: float) -> Iterator[Lists]:
        fits = result_bytes(self._sizes) <= room
        return map(_as_lists, [self._batches] if fits else [[batch] for batch in self._batches])

    def _stop(self) -> None:
        self.limits.floor[0] = -1


def _as_lists(batches: list[tuple[NDArray[np.int32], Numbers, Numbers]]) -> Lists:
    values, sizes, counts = (np.concatenate(part) for part in zip(*batches, strict=True))
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return Lists(offsets, values, counts.astype(np.int64))


def _by_size(sizes: Numbers) -> Counter[int]:
    return Counter({size: n for size, n in enumerate(np.bincount(sizes).tolist()) if n})


def _occurrences(tree: Trees) -> Occurrences:
    starts = np.zeros(len(tree.heads), np.uint32)
    np.cumsum(tree.heads["count"][:-1], out=starts[1:])
    lists = numbers(int(starts[-1]))
    closed.list_occurrences(tree.paths, starts.copy(), lists)
    return Occurrences(tree.paths, starts, lists)


class _Searcher:
    """One thread's search, with memory that grows when the kernel runs out."""

    def __init__(self, shared: ClosedSearch, data: Occurrences, rows: int) -> None:
        self.shared, self.data = shared, data
        self.make_room(_FIRST_ROOM)
        self.make_rows(rows)

    def make_room(self, room: int) -> None:
        slots = len(self.data.starts)
        self.memory = Memory(
            counts=np.zeros(slots, np.uint32),
            seen=numbers(slots),
            places=numbers(slots),
            chosen=numbers(slots),
            branches=np.empty(room, closed.BRANCH),
            steps=np.empty(slots, closed.STEP),
            lists=numbers(room),
            bits=np.empty(room, np.uint64),
        )

    def make_rows(self, rows: int) -> None:
        values, used = np.empty(rows * _VALUES_PER_ROW, np.int32), np.zeros(2, np.int64)
        self.found = Found(self.shared.symbols, values, numbers(rows), numbers(rows), used)

    def search_once(self, first: int, last: int) -> tuple[int, int, int]:
        limits, maximal = self.shared.limits, self.shared.goal.keep == "maximal"
        return closed.search(self.data, first, last, limits, maximal, self.memory, self.found)

    def search(self, task: tuple[int, int]) -> None:
        first, last = task
        while first < last and self.shared.limits.floor[0] >= 0:
            first, rows, status = self.search_once(first, last)
            self.shared.add(self.found, rows)
            if status == NO_ROOM:
                self.make_room(len(self.memory.lists) * 4)
            elif status == NO_RECORDS:
                self.make_rows(len(self.found.sizes) * 4)
