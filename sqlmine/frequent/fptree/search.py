"""A search of prefix trees, shared among threads, with the thresholds that they have in common."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.threads import share
from sqlmine.frequent.fptree.kernels import NO_RECORDS, NO_ROOM
from sqlmine.frequent.fptree.layout import Bounds, Lists, Trees
from sqlmine.frequent.fptree.tree import runs_of_slots
from sqlmine.thresholds import TopK

Sizes = dict[int, int]  # The number of itemsets, by size.
_TASKS_PER_THREAD = 16


class Searcher(Protocol):
    """One thread's kernel and working memory. It finds itemsets as `rows`, of its own layout."""

    def attempt(self, first: int, last: int) -> tuple[int, Any, Any, int]:
        """Search these items for as long as there is room.

        Returns the next item, the rows of the finished ones, those of that next one, and why
        it stopped.
        """

    def enlarge(self, status: int) -> None:
        """Make more of whatever ran out."""


class Search:
    """Its subclasses search for all the frequent itemsets, or for closed or maximal ones alone.

    `codes` says what to write for each item. `check` stops the search if there are too many.
    Each thread starts with arrays of `room` elements, and enlarges them as it must.
    """

    def __init__(
        self,
        bounds: Bounds,
        top: int | None,
        check: Callable[[Sizes], None],
        codes: NDArray[np.int32],
        threads: int,
        room: int = 1 << 18,
    ) -> None:
        self.bounds, self.codes, self.threads, self.room = bounds, codes, threads, room
        self.collector, self._check = TopK(bounds.min_counts[1:].tolist(), top), check
        self._batches: list[tuple[Any, Sizes]] = []
        self._sizes: Sizes = {}
        self._lock = threading.Lock()

    def searchers(self, tree: Trees) -> Callable[[], Searcher]:
        raise NotImplementedError

    def tally(self, rows: Any) -> tuple[Sizes, Sequence[NDArray[Any]]]:
        """The rows' frequent itemsets and, under `top`, the columns of their histogram."""
        raise NotImplementedError

    def spell_out(self, batches: list[tuple[Any, Sizes]]) -> Lists:
        raise NotImplementedError

    def in_order(self, tasks: list[tuple[int, int]]) -> list[tuple[int, int]]:
        return tasks

    def grow(self, tree: Trees, roots: range) -> None:
        """Find the itemsets whose rarest item is one of these."""
        new = self.searchers(tree)
        idle = [new()]
        idle[0].attempt(0, 0)  # Any compiling happens here, where Ctrl-C can end it.

        def worker() -> Callable[[tuple[int, int]], None]:
            with self._lock:
                searcher = idle.pop() if idle else new()
            return lambda task: self._search(searcher, *task)

        tasks = runs_of_slots(tree, self.threads * _TASKS_PER_THREAD, roots)
        share(self.in_order(tasks), self.threads, worker, self._stop)

    def sizes(self) -> Sizes:
        """Of all that has been found, at the thresholds as they now are."""
        if self.collector.top:
            self._batches = [(rows, self.tally(rows)[0]) for rows, _ in self._batches]
            self._sizes = _total([sizes for _, sizes in self._batches])
        return self._sizes

    def portions(self, room: float = np.inf) -> Iterator[Lists]:
        """The itemsets, about `room` bytes at a time. Call `sizes` first."""
        portion: list[tuple[Any, Sizes]] = []
        used = 0
        for rows, sizes in sorted(self._batches, key=lambda batch: -sum(batch[1].values())):
            if portion and used + result_bytes(sizes) > room:
                yield self.spell_out(portion)
                portion, used = [], 0
            portion.append((rows, sizes))
            used += result_bytes(sizes)
        yield self.spell_out(portion)

    def _search(self, searcher: Searcher, first: int, last: int) -> None:
        while first < last and self.bounds.min_counts[0] >= 0:
            first, finished, unfinished, status = searcher.attempt(first, last)
            self._review(finished, keep=True)
            if status == NO_ROOM or (status == NO_RECORDS and not self._review(unfinished)):
                searcher.enlarge(status)

    def _review(self, rows: Any, *, keep: bool = False) -> bool:
        """Stop the search if these rows show too many itemsets. Returns whether a threshold rose.

        The rows of an item that must be searched again are evidence too, but are not kept.
        """
        sizes, ranked = self.tally(rows)
        histogram = arrays.histogram(*ranked) if ranked else []
        with self._lock:
            if has_risen := self.collector.add(histogram, keep=keep):
                if self.bounds.min_counts[0] >= 0:
                    self.bounds.min_counts[1:] = self.collector.min_counts
                sizes = self.tally(rows)[0]
            if not self.collector.top:
                self._check(_total([self._sizes, sizes]))
            if keep and sizes:
                self._batches.append((rows.copy(), sizes))
                self._sizes = _total([self._sizes, sizes])
            if self.collector.top:  # Its own total is at hand; sizes would have to be counted.
                self._check({0: self.collector.total})
        return has_risen

    def _stop(self) -> None:
        with self._lock:
            self.bounds.min_counts.fill(-1)


def result_bytes(sizes: Sizes) -> int:
    return sum((12 + 4 * size) * number for size, number in sizes.items())


def by_size(numbers: NDArray[Any]) -> Sizes:
    return {size: round(number) for size, number in enumerate(numbers.tolist()) if number}


def _total(parts: list[Sizes]) -> Sizes:
    sizes = sorted({size for part in parts for size in part})
    return {size: sum(part.get(size, 0) for part in parts) for size in sizes}
