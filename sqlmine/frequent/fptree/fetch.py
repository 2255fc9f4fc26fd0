"""From the database to the kernels' arrays: the goal's bounds, and the lines."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.fptree.layout import Bounds, numbers
from sqlmine.frequent.fptree.tree import Batch
from sqlmine.frequent.model import Goal, HandOver
from sqlmine.plan import lines_that_fit

BATCH_LINES = 1 << 20


def bounds_of(work: Workspace, goal: Goal) -> tuple[Bounds, NDArray[np.int32]]:
    """And each item's code, by rank."""
    end = goal.vocabulary.row_count + 1
    codes, (segments, reach) = np.zeros(end, np.int32), np.zeros((2, end), np.uint32)
    table = work.arrow("frequent/fetch.items", vocabulary=goal.vocabulary)
    for ranks, *columns in arrays.chunks(table):
        codes[ranks], segments[ranks], reach[ranks] = columns
    items = others = numbers(0)
    if goal.conflicts:
        table = work.arrow("frequent/fetch.conflicts", conflicts=goal.conflicts)
        items, others = arrays.whole(table)
    starts = np.searchsorted(items, np.arange(end + 1)).astype(np.uint32)
    bounds = Bounds(np.zeros(0, np.int64), segments, reach, starts, others, goal.max_size)
    return bounds.at(goal.min_counts), codes


def partitions(
    work: Workspace, lines: Table, goal: Goal, min_counts: list[int], reason: str
) -> Iterator[tuple[range, list[Batch]]]:
    """Runs of items, commonest first, each with lines that fit in memory as a tree.

    An itemset is found from its rarest item. So a run of items needs only the baskets that hold one
    of them, and can be searched on its own, at the true threshold, with nothing to count again.
    `min_counts` may rise on the way.
    """
    end, room = goal.vocabulary.row_count + 1, lines_that_fit(work.budget)
    table = work.arrow("frequent/fetch.line_counts", vocabulary=goal.vocabulary)
    counts = np.concatenate([[0], *arrays.whole(table)])  # By rank.
    before = np.cumsum(counts) - counts
    first, spread = 1, 1.0  # The lines that each of a run's own lines brings with it.
    while first < end and counts[first:].max() >= min(min_counts):
        fitting = np.searchsorted(before + counts, before[first] + room / spread, side="right")
        roots = range(first, max(int(fitting), first + 1))
        work.observer.stage(f"Growing itemsets from item {first:,} of {end - 1:,}")
        batches = _fetch(work, lines, roots, roots.stop if goal.keep == "all" else end, room)
        own = int(counts[first : roots.stop].sum())
        if batches is not None:
            first, spread = roots.stop, max(1.2 * sum(len(each) for each, _ in batches) / own, 1)
            yield roots, batches
        elif len(roots) > 1:
            spread = 2 * room / own
        else:
            raise HandOver("son", reason)


def _fetch(work: Workspace, lines: Table, roots: range, end: int, room: int) -> list[Batch] | None:
    """The lines of the items under `end` in the baskets with one of `roots`, unless over `room`."""
    batches = []
    for batch in work.arrow_batches(
        "frequent/fetch.partition", BATCH_LINES, lines=lines, roots=roots, end=end
    ):
        batches.append(arrays.columns(batch))
        if (room := room - len(batch)) < 0:
            return None
    return batches
