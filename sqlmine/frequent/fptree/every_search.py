"""The search for every frequent itemset. Its rows are the records of layout.py."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.threads import share
from sqlmine.frequent.fptree import kernels, layout, records
from sqlmine.frequent.fptree.layout import Lists, Rows, Scratch, Trees, numbers
from sqlmine.frequent.fptree.search import Search, Searcher, Sizes, by_size
from sqlmine.frequent.model import LARGEST_SIZE


class EverySearch(Search):
    def searchers(self, tree: Trees) -> Callable[[], Searcher]:
        return lambda: _Searcher(self, tree)

    def tally(self, rows: Rows) -> tuple[Sizes, Sequence[NDArray[Any]]]:
        found = rows.view(layout.RECORD)
        sizes, ranked = (
            np.zeros(LARGEST_SIZE + 1),
            np.empty(len(found) if self.collector.top else 0),
        )
        records.tally(found, self.bounds, sizes, ranked)
        if not len(places := np.flatnonzero(ranked)):
            return by_size(sizes), ()
        segments = self.bounds.segments[found["item"][places]]
        return by_size(sizes), (segments, found["count"][places], ranked[places])

    def spell_out(self, batches: list[tuple[Rows, Sizes]]) -> Lists:
        tasks, row, place, codes = [], 0, 0, self.codes
        for rows, sizes in batches:
            tasks.append((rows.view(layout.RECORD), row, place))
            row += sum(sizes.values())
            place += sum(size * number for size, number in sizes.items())
        offsets: NDArray[np.integer] = np.empty(row + 1, np.int32 if place < 2**31 else np.int64)
        offsets[0] = 0
        values, counts = np.empty(place, codes.dtype), np.empty(row, np.int64)

        def write(task: tuple[Rows, int, int]) -> None:
            found, row, place = task
            room = (codes.copy(), np.zeros((LARGEST_SIZE + 1, 2), np.int64))
            output = (offsets[1:], values, counts)
            records.expand(found, self.bounds, codes, *room, row, place, *output)

        share(tasks, self.threads, lambda: write)
        return Lists(offsets, values, counts)


class _Searcher:
    def __init__(self, search: Search, tree: Trees) -> None:
        self.bounds, self.tree = search.bounds, tree
        top = search.collector.top  # Under `top`, small batches let the threshold rise sooner.
        length = min(4 * (top or np.inf), 8 * search.room)
        self.records = np.empty(len(tree.heads) + int(length), layout.RECORD)
        self._make_room(search.room)

    def attempt(self, first: int, last: int) -> tuple[int, Rows, Rows, int]:
        memory = (self.stack, self.base, self.scratch, self.records)
        first, finished, reached, status = kernels.grow(
            self.tree, first, last, self.bounds, *memory
        )
        parts = self.records[:finished], self.records[finished:reached]
        return first, parts[0].view(np.uint32), parts[1].view(np.uint32), status  # Quick to copy.

    def enlarge(self, status: int) -> None:
        if status == kernels.NO_ROOM:
            self._make_room(len(self.stack.paths) * 4)
        else:
            self.records = np.empty(len(self.records) * 3, layout.RECORD)

    def _make_room(self, room: int) -> None:
        slots = len(self.tree.heads)
        self.stack = layout.new_trees(room, room, room)
        self.base = layout.new_base(numbers(room), numbers(room), numbers(room), slots)
        self.scratch = Scratch(
            counts=np.zeros(slots, np.uint32),
            seen=numbers(slots),
            new_slot=numbers(slots),
            kept=np.empty(slots, np.int64),
            rows=np.empty(room, layout.HEAD),
            bits=np.empty(room, np.uint64),
            frames=np.empty(LARGEST_SIZE + 1, layout.FRAME),
        )
