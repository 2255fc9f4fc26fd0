"""FP-growth from end to end: build the tree, share its items among threads, hand the rows over."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import pairwise
from typing import TypeVar

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.observer import Level
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import WHOLE_NUMBERS, Baskets
from sqlmine.frequent.fpgrowth import kernels
from sqlmine.frequent.fpgrowth.kernels import Base, Ints, Scratch, Trees
from sqlmine.frequent.fpgrowth.ledger import Ledger, by_size
from sqlmine.frequent.fpgrowth.records import expand
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets

T = TypeVar("T")
_FIRST_ROOM = 1 << 18
_FIRST_RECORDS = 1 << 21
_TASKS_PER_THREAD = 16


def mine(work: Workspace, baskets: Baskets, goal: Goal) -> Itemsets:
    tree = _prefix_tree(work, baskets, goal.vocabulary.row_count)
    ledger = Ledger(goal)
    _load(tree, ledger)
    work.observer.stage("Growing itemsets")
    tasks = _tasks(tree, work.threads * _TASKS_PER_THREAD)
    _share(tasks, work.threads, lambda: _Searcher(tree, ledger).search, ledger.stop)
    del tree
    symbols, decoded = _symbols(work, baskets, goal)
    frame, sizes = _write_out(ledger, symbols, work.threads)
    for size, number in sizes.items():
        work.record(Level(size, number))
    relation = subquery(
        "frequent/fpgrowth/found",
        found=work.register(frame),
        decoded=decoded,
        item_type=baskets.item_type,
    )
    return Itemsets(relation, goal.vocabulary, sizes, ledger.min_count, decoded)


def _ints(*shape: int) -> Ints:
    return np.empty(shape, np.int32)


def _prefix_tree(work: Workspace, baskets: Baskets, items: int) -> Trees:
    table = work.arrow("frequent/fpgrowth/lines", lines=baskets.lines, item_count=items)
    slots, owners = arrays.to_numpy(table["slot"]), arrays.to_numpy(table["basket"])
    del table
    lines, paths = len(slots), int(owners.max(initial=0)) + 1
    base = Base(slots, owners, _ints(0), _ints(lines), _ints(items), _ints(paths, 2))
    tree = Trees(_ints(items + 1, 3), _ints(lines + 1, 3), _ints(lines + min(paths, lines) + 1))
    tree.heads[:items, kernels.ITEM] = np.arange(items)
    kernels.build_tree(base, lines, paths, items, tree, 0, 0, 0)
    return tree


def _load(tree: Trees, ledger: Ledger) -> None:
    """Search nothing, so that any compiling happens on this thread, where Ctrl-C can end it."""
    if not kernels.grow.signatures:  # type: ignore[attr-defined]
        _Searcher(tree, ledger).grow(0, 0)


def _tasks(tree: Trees, number: int) -> list[tuple[int, int]]:
    """Runs of items with about equal numbers of nodes, the most frequent items first."""
    nodes = tree.heads[:, kernels.FIRST_NODE]
    cuts = np.searchsorted(nodes, np.linspace(0, nodes[-1], number, endpoint=False))
    return list(pairwise(sorted({0, *cuts.tolist(), len(nodes) - 1})))


def _share(
    tasks: list[T],
    threads: int,
    worker: Callable[[], Callable[[T], None]],
    stop: Callable[[], None],
) -> None:
    """Do the tasks in order, on threads that each get a `worker` of their own."""
    queue = deque(tasks)

    def drain() -> None:
        do = worker()
        while True:
            try:
                task = queue.popleft()
            except IndexError:
                return
            do(task)

    with ThreadPoolExecutor(threads, "sqlmine") as pool:
        try:
            running = [pool.submit(drain) for _ in range(min(threads, len(tasks)))]
            for finished in wait(running, return_when=FIRST_EXCEPTION).done:
                finished.result()
        except BaseException:
            queue.clear()
            stop()
            raise


class _Searcher:
    """One thread's search, with working memory that grows when the kernel runs out."""

    def __init__(self, tree: Trees, ledger: Ledger) -> None:
        self.tree, self.ledger = tree, ledger
        self.items = len(tree.heads)
        top = ledger.goal.top  # Under `top`, small batches let the threshold rise sooner.
        self.records = _ints(self.items + min(4 * (top or _FIRST_RECORDS), _FIRST_RECORDS), 4)
        self.make_room(_FIRST_ROOM)

    def make_room(self, room: int) -> None:
        items = self.items
        self.stack = Trees(_ints(room, 3), _ints(room, 3), _ints(room))
        self.base = Base(*(_ints(room) for _ in range(4)), _ints(items), _ints(room, 2))  # type: ignore[call-arg]
        self.scratch = Scratch(
            counts=np.zeros(items, np.int32),
            seen=_ints(items),
            new_slot=_ints(items),
            kept=np.empty(items, np.int64),
            rows=_ints(room, 2),
            bits=np.empty(room, np.uint64),
            frames=np.empty((LARGEST_SIZE + 1, 7), np.int64),
        )

    def grow(self, first: int, last: int) -> tuple[int, int, int, int]:
        limits = (self.ledger.goal.max_size, self.ledger.floor)
        memory = (self.stack, self.base, self.scratch, self.records)
        return kernels.grow(self.tree, first, last, *limits, *memory)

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
                    self.records = _ints(len(self.records) * 3, 4)


def _symbols(work: Workspace, baskets: Baskets, goal: Goal) -> tuple[Ints, bool]:
    """What to write for each item: its code or, where that saves decoding, the item itself."""
    whole = baskets.item_type in WHOLE_NUMBERS and not goal.codes_needed
    table = work.arrow("frequent/fpgrowth/symbols", vocabulary=goal.vocabulary, whole=whole)
    decoded = whole and not table["item"].null_count
    symbols = _ints(len(table))
    symbols[arrays.to_numpy(table["rank"]) - 1] = arrays.to_numpy(
        table["item" if decoded else "code"]
    )
    return symbols, decoded


def _write_out(ledger: Ledger, symbols: Ints, threads: int) -> tuple[arrays.Frame, dict[int, int]]:
    batches = sorted(ledger.batches(), key=lambda batch: -batch[1].sum())
    total = sum((sizes for _, sizes in batches), np.zeros(LARGEST_SIZE + 1))
    ledger.goal.check(by_size(total), final=True)
    tasks, row, place = [], 0, 0
    for records, sizes in batches:
        tasks.append((records, row, place))
        row += round(sizes.sum())
        place += round(sizes @ np.arange(len(sizes)))
    offsets, values, counts = np.empty(row + 1, np.int64), _ints(place), _ints(row)
    offsets[0] = 0

    def write(task: tuple[Ints, int, int]) -> None:
        records, row, place = task
        memory = (_ints(len(symbols)), np.zeros((LARGEST_SIZE + 1, 2), np.int64))
        limits = (ledger.min_count, ledger.goal.max_size)
        expand(records, *limits, symbols, *memory, row, place, offsets[1:], values, counts)

    _share(tasks, threads, lambda: write, stop=lambda: None)
    frame = arrays.Frame(symbols=arrays.to_lists(offsets, values), count=arrays.to_arrow(counts))
    return frame, by_size(total)
