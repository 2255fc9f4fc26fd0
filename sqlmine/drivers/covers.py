"""The baskets that hold an itemset, and the strata in which they are compared with the others."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.drivers.chance_kernels import intersect
from sqlmine.drivers.model import Itemset, Numbers, Segment
from sqlmine.drivers.search_kernels import Lines, deliver, find_lines
from sqlmine.engine.compile import Floats


class Cover(NamedTuple):
    items: Itemset
    baskets: Numbers
    strata: Numbers  # By basket, for all of the segment's.
    moved: Numbers  # The baskets whose stratum is not their cell.


class Covers:
    """The cover of each of a segment's items, from which that of any itemset follows."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        baskets = np.arange(len(segment.target), dtype=np.uint32)
        self.everyone = Cover((), baskets, segment.cells, moved=baskets[:0])
        self.stratum_count = int(segment.cells.max()) + 1
        self._lines = Lines(segment.starts, segment.items, segment.amounts)
        counts = np.zeros(len(segment.codes) + 1, np.int64)
        np.add.at(counts[1:], segment.items, 1)
        self._starts, self._pool = np.cumsum(counts), np.empty(len(segment.items), np.uint32)
        item_count = len(segment.codes)
        deliver(self._lines, baskets, item_count, self._starts.copy(), self._pool)

    def of(self, items: Itemset) -> Cover:
        """The cover, with each basket's cell as its stratum."""
        baskets, *others = sorted(map(self._of_item, items), key=len)
        for other in others:
            marks, both = np.zeros(len(self.segment.target), np.bool_), np.empty_like(baskets)
            baskets = both[: intersect(baskets, other, marks, both)]
        return self.everyone._replace(items=items, baskets=baskets)

    def by_other_items(self, cover: Cover) -> Cover:
        """Where width counts, a basket's stratum is its cell less the items that it holds."""
        if not self.segment.by_width:
            return cover
        strata, moved = cover.strata.copy(), []
        for own in map(self._of_item, cover.items):
            before = strata.take(own)
            moved.append(own[before == cover.strata.take(own)])
            strata[own] = before - 1
        return cover._replace(strata=strata, moved=np.concatenate(moved))

    def lines(self, cover: Cover) -> NDArray[np.int64]:
        """A row for each of the cover's items, with its line in each of the cover's baskets."""
        places = np.empty((len(cover.items), len(cover.baskets)), np.int64)
        for item, row in zip(cover.items, places, strict=True):
            find_lines(self._lines, cover.baskets, item, row)
        return places

    def worth(self, cover: Cover, totals: Floats, amounts: Floats) -> Floats:
        """What the itemset is worth in each of its baskets: see `Segment.totals`."""
        if cover.items and len(amounts):
            return np.asarray(amounts[self.lines(cover)].sum(axis=0))
        return totals[cover.baskets]

    def _of_item(self, item: int) -> Numbers:
        return self._pool[self._starts[item] : self._starts[item + 1]]
