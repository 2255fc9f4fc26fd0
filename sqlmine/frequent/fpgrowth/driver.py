"""FP-growth from end to end: build the tree, share its items among threads, hand the rows over."""

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.observer import Level
from sqlmine.engine.templates import subquery
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.fpgrowth import kernels, layout
from sqlmine.frequent.fpgrowth.layout import Limits, Lists, Rows, Scratch, Trees, numbers
from sqlmine.frequent.fpgrowth.ledger import Ledger, by_size
from sqlmine.frequent.fpgrowth.records import expand
from sqlmine.frequent.fpgrowth.tree import prefix_tree, runs_of_slots
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import WHOLE_NUMBERS

_FIRST_ROOM = 1 << 18
_FIRST_RECORDS = 1 << 21
_TASKS_PER_THREAD = 12
_LARGE_RESULT = 1 << 24  # Symbols.


def mine(work: Workspace, baskets: Baskets, goal: Goal) -> Itemsets:
    symbols, decoded, limits = _items(work, baskets, goal)
    lines = work.arrow("frequent/fpgrowth/lines", lines=baskets.lines, item_count=len(symbols))
    tree = prefix_tree(arrays.chunks(lines), len(symbols), work.threads)
    del lines
    if goal.keep == "all":
        ledger = _search(work, tree, Ledger(goal, limits))
        del tree
        found, min_count = _write_out(ledger, symbols, work.threads), ledger.min_count
    else:
        from sqlmine.frequent.fpgrowth.closed_driver import closed_itemsets

        work.observer.stage(f"Searching for {goal.keep} itemsets")
        found = closed_itemsets(tree, goal, limits, symbols, work.threads)
        min_count = goal.min_count
    for size, number in found.sizes.items():
        work.record(Level(size, number))
    frame = arrays.frame(
        symbols=arrays.to_lists(found.offsets, found.values), count=arrays.to_arrow(found.counts)
    )
    relation = subquery(
        "frequent/fpgrowth/found",
        found=work.register(frame),
        decoded=decoded,
        item_type=baskets.item_type,
    )
    return Itemsets(relation, found.sizes, min_count, decoded)


def _items(work: Workspace, baskets: Baskets, goal: Goal) -> tuple[NDArray[np.int32], bool, Limits]:
    """What to write for each item: its code or, where that saves decoding, the item itself."""
    whole = baskets.item_type in WHOLE_NUMBERS and not goal.codes_needed
    table = work.arrow(
        "frequent/fpgrowth/items", vocabulary=goal.vocabulary, whole=whole, limits=goal.item_limits
    )
    decoded = whole and not table["item"].null_count
    symbols, least, reach = np.zeros(len(table), np.int32), numbers(len(table)), numbers(len(table))
    columns = ["slot", "item" if decoded else "code", "least", "reach"]
    for slots, *values in arrays.chunks(table.select(columns)):
        symbols[slots], least[slots], reach[slots] = values
    return symbols, decoded, Limits(np.array([goal.min_count]), least, reach, goal.max_size)


def _search(work: Workspace, tree: Trees, ledger: Ledger) -> Ledger:
    if not kernels.grow.signatures:  # type: ignore[attr-defined]
        _Searcher(tree, ledger).grow(0, 0)  # The long compile happens here, where Ctrl-C ends it.
    work.observer.stage("Growing itemsets")
    tasks = runs_of_slots(tree, work.threads * _TASKS_PER_THREAD)
    share(tasks, work.threads, lambda: _Searcher(tree, ledger).search, ledger.stop)
    return ledger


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


def _write_out(ledger: Ledger, symbols: NDArray[np.integer], threads: int) -> Lists:
    batches = sorted(ledger.batches(), key=lambda batch: -batch[1].sum())
    total = sum((sizes for _, sizes in batches), np.zeros(LARGEST_SIZE + 1))
    ledger.goal.check(by_size(total), final=True)
    tasks, row, place = [], 0, 0
    for records, sizes in batches:
        tasks.append((records, row, place))
        row += round(sizes.sum())
        place += sum(size * number for size, number in by_size(sizes).items())
    offsets: NDArray[np.integer] = np.empty(row + 1, np.int32 if place < 2**31 else np.int64)
    offsets[0] = 0
    # A large result is mostly symbols, and fresh memory for them costs more than DuckDB's cast.
    if place > _LARGE_RESULT and 0 <= symbols.min() <= symbols.max() < 256:
        symbols = symbols.astype(np.uint8)
    values, counts = np.empty(place, symbols.dtype), np.empty(row, np.int64)

    def write(task: tuple[Rows, int, int]) -> None:
        records, row, place = task
        free, stack = symbols.copy(), np.zeros((LARGEST_SIZE + 1, 2), np.int64)
        limits = (ledger.min_count, ledger.goal.max_size)
        expand(records, *limits, symbols, free, stack, row, place, offsets[1:], values, counts)

    share(tasks, threads, lambda: write)
    return Lists(offsets, values, counts, by_size(total))
