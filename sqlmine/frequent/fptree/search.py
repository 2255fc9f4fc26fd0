"""A search of prefix trees, shared among threads, with the thresholds that they have in common."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.threads import share
from sqlmine.frequent.fptree import closed, kernels, layout
from sqlmine.frequent.fptree.layout import RECORD, Bounds, Rows, Trees
from sqlmine.frequent.fptree.records import Sizes, result_bytes, spell_out, tally
from sqlmine.frequent.fptree.tree import runs_of_slots
from sqlmine.thresholds import TopK


@dataclass
class Search:
    bounds: Bounds
    collector: TopK  # For maximal itemsets, it must have no `top`.
    check: Callable[[Sizes], None]  # Raises an error if these are too many.
    threads: int
    keep: str = "all"
    room: int = 1 << 18  # Each thread starts with arrays this long, and enlarges them as it must.
    _batches: list[tuple[Rows, Sizes]] = field(default_factory=list)
    _sizes: Sizes = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def grow(self, tree: Trees, roots: range) -> None:
        """Find the itemsets whose rarest item is one of these."""
        tasks = runs_of_slots(tree, self.threads, roots)
        kernel: Callable[..., tuple[int, int, int, int]]
        new_memory: Callable[[int, int], Any]
        if self.keep == "all":
            kernel, new_memory = partial(kernels.grow, tree), layout.new_memory
        else:
            kernel = partial(closed.grow, closed.occurrences(tree), self.keep == "maximal")
            new_memory = closed.new_memory
            if not self.collector.top:  # The commonest items raise a threshold soonest,
                tasks.reverse()  # but the rarest take the longest.
        slots = len(tree.heads)

        def worker() -> Callable[[tuple[int, int]], None]:
            # Under `top`, small batches let the threshold rise sooner.
            length = min(4 * (self.collector.top or 2 * self.room), 8 * self.room)
            room, records = self.room, np.empty(slots + length, RECORD)
            memory = new_memory(slots, room)

            def search(task: tuple[int, int]) -> None:
                nonlocal room, records, memory
                first, last = task
                while first < last and self.bounds.min_counts[0] >= 0:
                    first, done, reached, status = kernel(first, last, self.bounds, memory, records)
                    self._review(records[:done], keep=True)
                    if status == kernels.NO_ROOM:
                        room *= 4
                        memory = new_memory(slots, room)
                    elif status == kernels.NO_RECORDS and not self._review(records[done:reached]):
                        records = np.empty(len(records) * 3, RECORD)

            return search

        share(tasks, self.threads, worker, self._stop)

    def sizes(self) -> dict[int, int]:
        """Of all that has been found, at the thresholds as they now are."""
        if self.collector.top:
            self._batches = [(rows, tally(rows, self.bounds)[0]) for rows, _ in self._batches]
            self._sizes = sum((sizes for _, sizes in self._batches), Counter())
        return dict(sorted(self._sizes.items()))

    def portions(self, codes: NDArray[np.int32], room: float = np.inf) -> Iterator[Any]:
        """The itemsets, in Arrow tables of about `room` bytes. Call `sizes` first."""
        portion: list[tuple[Rows, Sizes]] = []
        used = 0
        for rows, sizes in sorted(self._batches, key=lambda batch: -batch[1].total()):
            if portion and used + result_bytes(sizes) > room:
                yield spell_out(portion, self.bounds, codes, self.threads)
                portion, used = [], 0
            portion.append((rows, sizes))
            used += result_bytes(sizes)
        yield spell_out(portion, self.bounds, codes, self.threads)

    def _review(self, rows: Rows, *, keep: bool = False) -> bool:
        """Stop the search if these records show too many itemsets. Says whether a threshold rose.

        Those of an item that must be searched again are evidence too, but are not kept.
        """
        sizes, histogram = tally(rows, self.bounds, with_histogram=bool(self.collector.top))
        with self._lock:
            has_risen = self.collector.add(histogram, keep=keep)
            if has_risen and self.bounds.min_counts[0] >= 0:
                self.bounds.min_counts[1:] = self.collector.min_counts
            # Under `top`, the collector's total is at hand; sizes would have to be counted again.
            so_far = self._sizes + sizes
            self.check(Counter({0: self.collector.total}) if self.collector.top else so_far)
            if keep and sizes:
                copied = rows.view(np.uint32).copy().view(RECORD)  # Far quicker as plain numbers.
                self._batches.append((copied, sizes))
                self._sizes = so_far
        return has_risen

    def _stop(self) -> None:
        with self._lock:
            self.bounds.min_counts.fill(-1)
