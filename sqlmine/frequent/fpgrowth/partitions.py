"""The lines, in parts that each fit in memory as a tree.

An itemset is found from its rarest item. So a run of items needs only the baskets that hold one
of them, and can be searched on its own, at the true threshold, with nothing to count again.
"""

from collections.abc import Callable, Iterator

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Held
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.fpgrowth import TooCommon, lines_that_fit
from sqlmine.frequent.fpgrowth.tree import Lines
from sqlmine.frequent.model import Goal
from sqlmine.inputs.baskets import Baskets

_BATCH = 1 << 20  # Lines.


def partitions(
    work: Workspace, baskets: Baskets, goal: Goal, threshold: Callable[[], int]
) -> Iterator[tuple[range, list[Lines]]]:
    """Runs of slots, commonest first, each with its lines. `threshold` may rise on the way."""
    slots, room = goal.vocabulary.row_count, lines_that_fit(work)
    if isinstance(baskets.lines, Held):
        yield range(slots), list(baskets.lines.batches)
        return
    if baskets.lines.row_count <= room:
        values = {"lines": baskets.lines, "item_count": slots}
        yield range(slots), arrays.chunks(work.arrow("frequent/fpgrowth/lines", **values))
        return
    table = work.arrow("frequent/fpgrowth/line_counts", vocabulary=goal.vocabulary)
    counts = np.concatenate([[0], *(each for (each,) in arrays.chunks(table))])
    before = np.cumsum(counts)
    first, spread = 0, 1.0  # The lines that each of a run's own lines brings with it.
    while first < slots and counts[first + 1 :].max() >= threshold():
        end = int(np.searchsorted(before, before[first] + room / spread, side="right")) - 1
        roots = range(first, max(end, first + 1))
        work.observer.stage(f"Growing itemsets from item {first + 1:,} of {slots:,}")
        lines = _fetch(work, baskets, roots, roots.stop if goal.keep == "all" else slots, room)
        if lines is None and len(roots) == 1:
            raise TooCommon
        own = int(before[roots.stop] - before[first])
        if lines is None:
            spread = 2 * room / own
            continue
        first, spread = roots.stop, max(1.2 * sum(len(each) for each, _ in lines) / own, 1)
        yield roots, lines


def _fetch(
    work: Workspace, baskets: Baskets, roots: range, slots: int, room: int
) -> list[Lines] | None:
    """The lines of the first `slots` in the baskets with one of `roots`, unless over `room`."""
    values = {"lines": baskets.lines, "roots": roots, "item_count": slots}
    lines = []
    for batch in work.arrow_batches("frequent/fpgrowth/partition", _BATCH, **values):
        lines.append(arrays.columns(batch))
        if (room := room - len(batch)) < 0:
            return None
    return lines
