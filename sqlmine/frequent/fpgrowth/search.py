"""FP-growth's search of a tree, shared among threads, and its itemsets as arrays."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.threads import share
from sqlmine.frequent.fpgrowth import kernels, layout
from sqlmine.frequent.fpgrowth.layout import Limits, Lists, Rows, Scratch, Trees, numbers
from sqlmine.frequent.fpgrowth.ledger import Ledger, by_size
from sqlmine.frequent.fpgrowth.records import Floats, expand
from sqlmine.frequent.fpgrowth.tree import runs_of_slots
from sqlmine.frequent.model import LARGEST_SIZE, Goal

_FIRST_ROOM = 1 << 18
_FIRST_RECORDS = 1 << 21
_TASKS_PER_THREAD = 12
_LARGE_RESULT = 1 << 24  # Symbols.


class Search:
    """For all the frequent itemsets. `symbols` says what to write for each slot."""

    def __init__(
        self, goal: Goal, limits: Limits, symbols: NDArray[np.int32], threads: int
    ) -> None:
        self.ledger, self.symbols, self.threads = Ledger(goal, limits), symbols, threads

    def grow(self, tree: Trees, roots: range) -> None:
        """Find the itemsets whose rarest slot is one of these."""
        if not kernels.grow.signatures:  # type: ignore[attr-defined]
            _Searcher(tree, self.ledger).grow(0, 0)  # To compile, where Ctrl-C can end it.
        tasks = runs_of_slots(tree, self.threads * _TASKS_PER_THREAD, roots)
        share(tasks, self.threads, lambda: _Searcher(tree, self.ledger).search, self.ledger.stop)

    def finish(self) -> dict[int, int]:
        """The numbers of itemsets, by size."""
        return self.ledger.settle()

    def portions(self, room: float = math.inf) -> Iterator[Lists]:
        """The itemsets, about `room` bytes at a time."""
        portion: list[tuple[Rows, Floats]] = []
        used = 0
        for records, sizes in sorted(self.ledger.batches, key=lambda batch: -batch[1].sum()):
            needed = result_bytes(by_size(sizes))
            if portion and used + needed > room:
                yield _spell_out(portion, self.ledger, self.symbols, self.threads)
                portion, used = [], 0
            portion.append((records, sizes))
            used += needed
        yield _spell_out(portion, self.ledger, self.symbols, self.threads)


class _Searcher:
    """One thread's search, with working memory that grows when the kernel runs out."""

    def __init__(self, tree: Trees, ledger: Ledger) -> None:
        self.tree, self.ledger = tree, ledger
        top = ledger.goal.top  # Under `top`, small batches let the threshold rise sooner.
        records = min(4 * top, _FIRST_RECORDS) if top else _FIRST_RECORDS
        self.records = np.empty(len(tree.heads) + records, layout.RECORD)
        self.make_room(_FIRST_ROOM)

    def make_room(self, room: int) -> None:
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

    def grow(self, first: int, last: int) -> tuple[int, int, int, int]:
        memory = (self.stack, self.base, self.scratch, self.records)
        return kernels.grow(self.tree, first, last, self.ledger.limits, *memory)

    def search(self, task: tuple[int, int]) -> None:
        first, last = task
        while first < last and not self.ledger.stopped:
            min_count = self.ledger.min_count
            first, finished, reached, status = self.grow(first, last)
            self.ledger.review(self.records[:finished], keep=True)
            if status == kernels.NO_ROOM:
                self.make_room(len(self.stack.paths) * 4)
            elif status == kernels.NO_RECORDS:
                self.ledger.review(self.records[finished:reached], keep=False)
                if self.ledger.min_count == min_count:
                    self.records = np.empty(len(self.records) * 3, layout.RECORD)


def result_bytes(sizes: dict[int, int]) -> int:
    return sum((12 + 4 * size) * number for size, number in sizes.items())


def _spell_out(
    batches: list[tuple[Rows, Floats]], ledger: Ledger, symbols: NDArray[np.integer], threads: int
) -> Lists:
    tasks, row, place = [], 0, 0
    for records, sizes in batches:
        end = place + sum(size * number for size, number in by_size(sizes).items())
        tasks.append((records, row, place, end))
        row, place = row + round(sizes.sum()), end
    offsets: NDArray[np.integer] = np.empty(row + 1, np.int32 if place < 2**31 else np.int64)
    offsets[0] = 0
    # A large result is mostly symbols, and fresh memory for them costs more than DuckDB's cast.
    if place > _LARGE_RESULT and 0 <= symbols.min() <= symbols.max() < 256:
        symbols = symbols.astype(np.uint8)
    values, counts = np.empty(place, symbols.dtype), np.empty(row, np.int64)

    def write(task: tuple[Rows, int, int, int]) -> None:
        records, row, place, end = task
        free, stack = symbols.copy(), np.zeros((LARGEST_SIZE + 1, 2), np.int64)
        limits = (ledger.min_count, ledger.goal.max_size)
        output = (offsets[1:], values[:end], counts)
        expand(records, *limits, symbols, free, stack, row, place, *output)

    share(tasks, threads, lambda: write)
    return Lists(offsets, values, counts)
