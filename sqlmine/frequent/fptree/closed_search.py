"""The search for closed or maximal itemsets alone. Its kernels are in closed.py."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.frequent.fptree import closed
from sqlmine.frequent.fptree.closed import Found, Memory, Occurrences
from sqlmine.frequent.fptree.kernels import NO_ROOM
from sqlmine.frequent.fptree.layout import Lists, Numbers, Trees, numbers
from sqlmine.frequent.fptree.search import Search, Searcher, Sizes, by_size

_VALUES_PER_ROW = 16


class _Rows(NamedTuple):
    values: NDArray[np.int32]  # The itemsets' codes, end to end.
    sizes: Numbers
    counts: Numbers
    segments: Numbers

    def copy(self) -> "_Rows":
        return _Rows(self.values.copy(), *(column.copy() for column in self[1:]))


class ClosedSearch(Search):
    is_maximal = False

    def searchers(self, tree: Trees) -> Callable[[], Searcher]:
        starts = np.zeros(len(tree.heads), np.uint32)
        np.cumsum(tree.heads["count"][:-1], out=starts[1:])
        lists = numbers(int(starts[-1]))
        closed.list_occurrences(tree.paths, starts.copy(), lists)
        return lambda: _Searcher(self, Occurrences(tree.paths, starts, lists))

    def in_order(self, tasks: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The rarest items take the longest, but the commonest raise a threshold soonest."""
        return tasks if self.collector.top else tasks[::-1]

    def tally(self, rows: _Rows) -> tuple[Sizes, Sequence[NDArray[Any]]]:
        if not self.collector.top:
            return by_size(np.bincount(rows.sizes)), ()
        _, sizes, counts, segments = self._frequent(rows)
        return by_size(np.bincount(sizes)), (segments, counts, (sizes > 1).astype(np.int64))

    def spell_out(self, batches: list[tuple[_Rows, Sizes]]) -> Lists:
        none = _Rows(np.empty(0, np.int32), numbers(0), numbers(0), numbers(0))
        parts = [none, *(self._frequent(rows) for rows, _ in batches)]
        values, sizes, counts, _ = map(np.concatenate, zip(*parts, strict=True))
        offsets = np.zeros(len(sizes) + 1, np.int64)
        np.cumsum(sizes, out=offsets[1:])
        return Lists(offsets, values, counts.astype(np.int64))

    def _frequent(self, rows: _Rows) -> _Rows:
        kept = rows.counts >= self.bounds.min_counts[rows.segments]
        if kept.all():
            return rows
        return _Rows(rows.values[kept.repeat(rows.sizes)], *(each[kept] for each in rows[1:]))


class MaximalSearch(ClosedSearch):
    """Its thresholds must not rise, so it takes no `top`."""

    is_maximal = True


class _Searcher:
    def __init__(self, search: ClosedSearch, data: Occurrences) -> None:
        self.search, self.data = search, data
        self._make_room(search.room)
        self._make_rows(int(min(2 * search.room, 2 * (search.collector.top or np.inf))))

    def attempt(self, first: int, last: int) -> tuple[int, _Rows, _Rows, int]:
        asked, found = (self.search.bounds, self.search.is_maximal), self.found
        first, done, reached, status = closed.search(
            self.data, first, last, *asked, self.memory, found
        )
        columns, middle = (found.sizes, found.counts, found.segments), found.sizes[:done].sum()
        finished = _Rows(found.values[:middle], *(each[:done] for each in columns))
        rest = _Rows(
            found.values[middle : found.used[1]], *(each[done:reached] for each in columns)
        )
        return first, finished, rest, status

    def enlarge(self, status: int) -> None:
        if status == NO_ROOM:
            self._make_room(len(self.memory.lists) * 4)
        else:
            self._make_rows(len(self.found.sizes) * 4)

    def _make_room(self, room: int) -> None:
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

    def _make_rows(self, rows: int) -> None:
        values, used = np.empty(rows * _VALUES_PER_ROW, np.int32), np.zeros(2, np.int64)
        columns = numbers(rows), numbers(rows), numbers(rows)
        self.found = Found(self.search.codes, values, *columns, used)
