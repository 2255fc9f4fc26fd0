"""One level of Apriori in SQL: join, prune, and count with a bit per basket.

A bitmap is stored as a row per word. Sparse data has short words, of which only those with a bit
set are kept. Dense data has long ones; if one word holds every basket, it rides in its itemset's
row, and a whole level is one statement.
"""

from dataclasses import dataclass, replace
from typing import Any

from sqlmine.engine.quoting import Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

_SHORT_WORD = 127  # A HUGEINT, less its sign.
_LONG_WORD = 16_384  # A BIT string.
_PER_WORD, _PER_BIT = 60e-9, 0.25e-9  # Seconds on one thread.

Names = dict[str, Any]  # levels, min_count, vocabulary and join, for the templates.


@dataclass(frozen=True)
class Counted:
    level: Table  # Its `row_count` is that of its frequent rows.
    candidates: int
    pruned: int


class Bitmaps:
    """Holds the bitmaps of the latest level."""

    def __init__(self, work: Workspace, lines: Table, items: Table) -> None:
        self.work, self.lines = work, lines
        self.baskets = work.table("frequent/apriori/baskets", lines=lines)
        self.pairs_in_baskets: int
        self.pairs_in_baskets, width = work.row(
            "frequent/apriori/basket_totals", baskets=self.baskets
        )
        count = self.baskets.row_count
        self._is_dense = width * 12 > items.row_count and count > _SHORT_WORD
        self._words = count // (_LONG_WORD if self._is_dense else _SHORT_WORD) + 1
        self._word_bits = count // self._words + 1 if self._is_dense else _SHORT_WORD
        self._table: Table | None = None
        self._inline = False

    def seconds(self, candidates: int, parent_baskets: int) -> float:
        """Roughly how long counting takes, given the total of the candidates' parents' counts."""
        words = candidates * self._words
        if not self._is_dense:
            words = min(words, parent_baskets // 3)
        return words * (_PER_WORD + _PER_BIT * self._word_bits)

    def next_level(self, names: Names) -> Counted:
        names = names | {"words": self._words, "word_bits": self._word_bits}
        bitmaps = self._table = self._table or self._first_bitmaps(names)
        if self._inline:
            return self._in_one_statement(names)
        candidates = self._step(f"join_{names['join']}", names, inline=False)
        pruned = self._step("prune", names, candidates=candidates) if _prunes(names) else None
        self._table = self._step("intersect", names, bitmaps=bitmaps, pruned=pruned)
        level = self._step("keep_frequent", names, candidates=candidates, bitmaps=self._table)
        self.work.release(bitmaps, candidates, pruned)
        return Counted(level, candidates.row_count, pruned.row_count if pruned else 0)

    def close(self) -> None:
        self.work.release(self.lines, self.baskets, self._table)

    def _first_bitmaps(self, names: Names) -> Table:
        items = self._step("item_bitmaps", names, lines=self.lines, baskets=self.baskets)
        self.work.release(self.lines, self.baskets)
        if len(names["levels"]) == 2:  # The fast path counted the pairs.
            pairs = self._step("pair_bitmaps", names, bitmaps=items)
            self.work.release(items)
            return pairs
        self._inline = self._is_dense and self._words == 1
        return self._step("inline_items", names, bitmaps=items) if self._inline else items

    def _in_one_statement(self, names: Names) -> Counted:
        names = names | {"levels": [self._table, *names["levels"][1:]]}
        candidates = subquery(f"frequent/apriori/join_{names['join']}", inline=True, **names)
        pruned = _prunes(names) and subquery(
            "frequent/apriori/prune", candidates=name("candidates"), **names
        )
        level = self._step("inline_level", names, candidates=candidates, pruned=pruned)
        pruned_count, frequent = self.work.row(
            "frequent/apriori/inline_totals", level=level, **names
        )
        return Counted(replace(level, row_count=frequent), level.row_count, pruned_count)

    def _step(self, template: str, names: Names, **more: object) -> Table:
        return self.work.table(f"frequent/apriori/{template}", **names, **more)


def _prunes(names: Names) -> bool:
    """A pair's subsets are its parents. With free items left out, subsets are missing by design."""
    return len(names["levels"]) > 1 and not names["condensed"]
