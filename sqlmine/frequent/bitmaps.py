"""The covers that Apriori counts with: for each itemset, a bit per basket.

A cover is stored as a row per word. Sparse data has short words, of which only those with a bit
set are kept, so a basket that can hold no candidate drops out of the work. Dense data has
long ones.
"""

from functools import cached_property

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

_SHORT_WORD = 127  # A HUGEINT, less its sign.
_LONG_WORD = 16_384  # A BIT string.


class Bitmaps:
    def __init__(
        self, work: Workspace, lines: Table, vocabulary: Table, min_counts: list[int]
    ) -> None:
        self.work, self._min_counts = work, min_counts
        self.lines = work.table(
            "frequent/apriori/bitmaps.lines", lines=lines, last=vocabulary.row_count
        )
        self.items = work.table(
            "frequent/apriori/items", lines=self.lines, vocabulary=vocabulary, min_counts=min_counts
        )
        self.baskets = work.table("frequent/apriori/bitmaps.baskets", lines=self.lines)
        self.pairs_in_baskets: int
        self.pairs_in_baskets, width = work.row(
            "frequent/apriori/bitmaps.totals", baskets=self.baskets
        )
        count = self.baskets.row_count
        self.is_dense = width * 12 > self.items.row_count and count > _SHORT_WORD
        self.words = count // (_LONG_WORD if self.is_dense else _SHORT_WORD) + 1
        self.word_bits = count // self.words + 1 if self.is_dense else _SHORT_WORD

    @cached_property
    def item_covers(self) -> Table:
        """Made on first use, by when `top` may have left far fewer items frequent."""
        covers = self.work.table(
            "frequent/apriori/bitmaps.item_covers",
            lines=self.lines,
            baskets=self.baskets,
            items=self.items,
            min_counts=self._min_counts,
            word_bits=self.word_bits,
        )
        self.work.release(self.lines, self.baskets)
        return covers

    def covers_of(self, itemsets: Table, size: int, candidates: Table) -> Table:
        """The covers of the items, or of those pairs that are the candidates' parents."""
        if size == 1:
            return self.item_covers
        parents = subquery("frequent/apriori/pairs.parents", pairs=itemsets, candidates=candidates)
        return self.intersect(parents, self.item_covers)

    def occurring_pairs(self) -> Sql:
        return subquery("frequent/apriori/pairs.occurring", lines=self.lines, baskets=self.baskets)

    def release(self, covers: Table | None) -> None:
        self.work.release(covers, self.lines, self.baskets, vars(self).get("item_covers"))

    def intersect(self, itemsets: Name | Sql, parents: Table) -> Table:
        """The covers of some itemsets, given their parents' covers."""
        return self.work.table(
            "frequent/apriori/intersect",
            itemsets=itemsets,
            parent_covers=parents,
            item_covers=self.item_covers,
            words=self.words,
            is_sparse=self.word_bits <= _SHORT_WORD,
        )
