"""Some whole baskets in memory, to mine or to count sets in. It needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Table
from sqlmine.frequent.fpgrowth.counting import count_sets
from sqlmine.frequent.fpgrowth.layout import Limits, Numbers
from sqlmine.frequent.fpgrowth.search import Search
from sqlmine.frequent.fpgrowth.tree import Lines, prefix_tree
from sqlmine.frequent.model import LARGEST_SIZE, Goal


@dataclass(frozen=True)
class Chunk:
    """Items are numbered by `slot`, from 0. Any order works; the commonest first is quickest."""

    lines: Sequence[Lines]  # A line may repeat.
    slots: int
    threads: int

    def mine(
        self,
        min_count: int,
        max_size: int,
        most: int,
        least: Numbers | None = None,
        reach: Numbers | None = None,
    ) -> Any:
        """The itemsets, as an Arrow table of slots (ascending) and count. See `Limits`.

        More than `most` raises TooManyPatterns.
        """
        return next(self._search(min_count, max_size, most, least, reach).portions()).frame()

    def threshold(
        self, top: int | None, max_size: int, most: int, least: Numbers, reach: Numbers
    ) -> int:
        """The same search, for only the threshold that `top` leads to."""
        return self._search(1, max_size, most, least, reach, top).ledger.min_count

    def count(self, sets: Any) -> NDArray[np.int64]:
        """How many baskets hold each of some Arrow lists of slots, none empty, each ascending.

        It is quickest if the lists are in the order of their reverses.
        """
        offsets, slots = arrays.from_lists(sets)
        lines = self._lines_for(slots, slots[offsets[1:] - 1])
        tree = prefix_tree(lines, self.slots, self.threads)
        return count_sets(tree, offsets.astype(np.int64), slots.astype(np.uint32), self.threads)

    def _search(
        self,
        min_count: int,
        max_size: int,
        most: int,
        least: Numbers | None,
        reach: Numbers | None,
        top: int | None = None,
    ) -> Search:
        none, max_size = np.zeros(self.slots, np.uint32), min(max_size, LARGEST_SIZE)
        least, reach = (none if each is None else each.copy() for each in (least, reach))
        goal = Goal(Table((), self.slots), min_count, 1, max_size, most, most, True, top)
        limits = Limits(np.array([min_count]), least, reach, max_size)
        search = Search(goal, limits, np.arange(self.slots, dtype=np.int32), self.threads)
        search.grow(prefix_tree(self.lines, self.slots, self.threads), range(self.slots))
        search.finish()
        return search

    def _lines_for(self, slots: NDArray[Any], rarest: NDArray[Any]) -> Sequence[Lines]:
        """If these slots are few, only their lines, in the baskets with one of the rarest."""
        role = np.zeros(self.slots, np.uint8)
        role[slots], role[rarest] = 1, 2
        if np.count_nonzero(role) > self.slots // 4:
            return self.lines
        span = max((int(baskets.max()) for baskets, _ in self.lines), default=0) + 1
        matters, roles = np.zeros(span, np.bool_), [role[own] for _, own in self.lines]
        for (baskets, _), own in zip(self.lines, roles, strict=True):
            matters[baskets[own == 2]] = True
        kept = []
        for (baskets, slots), own in zip(self.lines, roles, strict=True):
            if len(places := np.flatnonzero(matters[baskets] & (own > 0))):
                kept.append((baskets[places], slots[places]))
        return kept
