"""Some whole baskets in memory, to mine or to count sets in. It needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.fptree.counting import count_sets
from sqlmine.frequent.fptree.layout import Bounds
from sqlmine.frequent.fptree.records import Sizes
from sqlmine.frequent.fptree.search import Search
from sqlmine.frequent.fptree.tree import Batch, prefix_tree
from sqlmine.thresholds import TopK


@dataclass(frozen=True)
class Chunk:
    """Items are numbers under `end`. Any order works; the commonest first is quickest."""

    lines: Sequence[Batch]  # A line may repeat.
    end: int
    threads: int

    def mine(self, bounds: Bounds, most: int, roots: range | None = None) -> Any:
        """The itemsets whose rarest item is among `roots`: an Arrow table of items and count.

        More than `most` raises TooManyPatterns.
        """
        search = self._search(bounds, most, None, roots)
        return next(search.portions(np.arange(self.end, dtype=np.int32)))

    def survey(self, bounds: Bounds, most: int, top: int | None) -> list[int]:
        """The same search, for only the thresholds that `top` leads to."""
        return self._search(bounds, most, top, None).collector.min_counts

    def count(self, sets: Any) -> NDArray[np.int64]:
        """How many baskets hold each of some Arrow lists of items, none empty, each ascending."""
        offsets, items = arrays.from_lists(sets)
        tree = prefix_tree(self._lines_for(items, items[offsets[1:] - 1]), self.end, self.threads)
        return count_sets(tree, offsets.astype(np.int64), items.astype(np.uint32), self.threads)

    def _search(self, bounds: Bounds, most: int, top: int | None, roots: range | None) -> Search:
        def check(sizes: Sizes) -> None:
            if sizes.total() > most:
                raise TooManyPatterns(f"A chunk has more than {most:,} itemsets.")

        own = bounds._replace(min_counts=bounds.min_counts.copy())  # The search changes them.
        search = Search(own, TopK(own.min_counts[1:].tolist(), top), check, self.threads)
        search.grow(prefix_tree(self.lines, self.end, self.threads), roots or range(self.end))
        return search

    def _lines_for(self, items: NDArray[Any], rarest: NDArray[Any]) -> Sequence[Batch]:
        """If these items are few, only their lines, in the baskets with one of the rarest."""
        role = np.zeros(self.end, np.uint8)
        role[items], role[rarest] = 1, 2
        if np.count_nonzero(role) > self.end // 4:
            return self.lines
        span = max((int(baskets.max()) for baskets, _ in self.lines), default=0) + 1
        matters, roles = np.zeros(span, np.bool_), [role[own] for _, own in self.lines]
        for (baskets, _), own in zip(self.lines, roles, strict=True):
            matters[baskets[own == 2]] = True
        kept = []
        for (baskets, items), own in zip(self.lines, roles, strict=True):
            if len(places := np.flatnonzero(matters[baskets] & (own > 0))):
                kept.append((baskets[places], items[places]))
        return kept
