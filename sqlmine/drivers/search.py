"""Finding the itemsets with the greatest absolute score, exactly.

Each size is searched in turn. The score to beat is that of the worst itemset kept so far, and an
itemset is not extended if no subset of its baskets could reach that.
"""

import numpy as np

from sqlmine.drivers.model import Itemset, Segment
from sqlmine.drivers.search_kernels import Goal, Lines, Walk, advance
from sqlmine.engine.compile import Floats

_FEWEST_FINDS = 1000  # Between two rises of the threshold.


def best_itemsets(segment: Segment, top: int, min_count: int, max_size: int) -> list[Itemset]:
    """The best first. Ties go to the smaller itemset, and then by the items' order."""
    lines, goal = Lines(segment.starts, segment.items, segment.amounts), _goal(segment, min_count)
    max_size = min(max_size, int(np.diff(segment.starts).max()))
    best = _Collector(segment, top, max_size)
    for size in range(1, max_size + 1):
        walk, height = _start(segment, size), 1
        while height:
            height, found = advance(lines, goal, walk, height, size, best.threshold)
            best.add(walk.found[:found], walk.scores[:found])
    return best.itemsets()


def _goal(segment: Segment, min_count: int) -> Goal:
    target, totals, amounts = segment.target, segment.totals, segment.amounts
    by_value, extremes = len(totals) > 0, np.zeros((len(target) if len(amounts) else 0, 2))
    if by_value:
        sides = target.astype(np.uint8)
        control, test = np.bincount(sides, totals)
        weights = np.zeros(len(target)) if len(amounts) else totals
    else:
        sides = np.zeros(len(target), np.uint8)
        weights = target - target[len(target) // 2]  # Near 0, floats are finest.
        control, test = weights.sum(), 0
    if len(amounts):
        filled = np.flatnonzero(np.diff(segment.starts))
        firsts = segment.starts[filled].astype(np.int64)
        extremes[filled, 0] = np.minimum.reduceat(amounts, firsts).clip(max=0)
        extremes[filled, 1] = np.maximum.reduceat(amounts, firsts).clip(min=0)
    sums = float(control), float(test)
    return Goal(by_value, weights, sides, extremes, *sums, min_count, segment.first_included)


def _start(segment: Segment, size: int) -> Walk:
    """A walk that is about to visit the empty itemset, which every basket holds."""
    basket_count, item_count = len(segment.target), len(segment.codes)
    # Each level of the path has at most a place per line. What is never written takes no memory.
    pool = np.empty(basket_count + (size - 1) * len(segment.items), np.uint32)
    pool[:basket_count] = np.arange(basket_count)
    stack = np.empty((1 + size * item_count, 5), np.int64)
    stack[0] = 0, item_count, 0, basket_count, basket_count
    return Walk(
        stack,
        pool,
        path=np.zeros(size, np.uint32),
        tally=np.zeros((item_count, 3)),
        met=np.zeros(item_count, np.uint32),
        cursors=np.zeros(item_count, np.int64),
        found=np.zeros((item_count + _FEWEST_FINDS, size), np.uint32),
        scores=np.zeros(item_count + _FEWEST_FINDS),
    )


class _Collector:
    """Keeps the `top` itemsets of those that it is given."""

    def __init__(self, segment: Segment, top: int, max_size: int) -> None:
        self._top = top
        self._codes = np.append(segment.codes, 0)
        self._rows = np.zeros((0, max_size), np.int64)  # Items, and -1 past an itemset's size.
        self._scores = np.zeros(0)
        self.threshold = 0.0

    def add(self, found: np.ndarray, scores: Floats) -> None:
        rows = np.full((len(found), self._rows.shape[1]), -1)
        rows[:, : found.shape[1]] = found
        rows, scores = np.vstack([self._rows, rows]), np.append(self._scores, scores)
        codes = np.sort(self._codes[rows])  # A smaller itemset starts with more zeros.
        kept = np.lexsort((*codes.T[::-1], -scores))[: self._top]
        self._rows, self._scores = rows[kept], scores[kept]
        if len(kept) == self._top:
            self.threshold = float(self._scores[-1])

    def itemsets(self) -> list[Itemset]:
        return [tuple(item for item in row if item >= 0) for row in self._rows.tolist()]
