"""Counting candidates in SQL, with a bit per basket.

A bitmap is stored as rows of `lanes` 64-bit words, and rows without a set bit are left out.
"""

from collections.abc import Sequence

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

_DENSE_LANES = 8
_PER_ROW = {1: 22e-9, _DENSE_LANES: 70e-9}  # Seconds on one thread, by lanes.


class BitmapCounter:
    """Holds the items' bitmaps, and those of the last level's parents, from level to level."""

    def __init__(self, work: Workspace, lists: Table, items: Table) -> None:
        self.work, self.lists = work, lists
        self.pairs_in_baskets: int
        self.pairs_in_baskets, mean_width = work.row("frequent/apriori/list_totals", lists=lists)
        # Wide rows save probes, unless most of their words would be empty.
        dense = mean_width * 16 > items.row_count
        self.lanes = _DENSE_LANES if dense else 1
        self.blocks = lists.row_count // (64 * self.lanes) + 1
        self._items: Table | None = None
        self._parents: Table | None = None

    def seconds(self, candidates: int, parent_baskets: int) -> float:
        """Roughly how long counting takes, given the total of the candidates' parents' counts."""
        return min(candidates * self.blocks, parent_baskets) * _PER_ROW[self.lanes]

    def count(self, candidates: Table, levels: Sequence[Table], min_count: int) -> Sql:
        """The candidates that reach `min_count`, as parent_id, item and count."""
        values = {"candidates": candidates, "levels": levels, "lanes": range(self.lanes)}
        values |= {"blocks": self.blocks, "min_count": min_count}
        stale = self.tables()
        if self._items is None:
            self._items = self._step("item_bitmaps", lists=self.lists, **values)
        self._parents = self._step(
            "parent_bitmaps", items=self._items, grandparents=self._parents, **values
        )
        if self.lanes == 1 and len(levels) > 2:
            self._items = self._step("reduce", items=self._items, parents=self._parents, **values)
        self.work.drop(*(table for table in stale if table not in self.tables()))
        return subquery(
            "frequent/apriori/count", items=self._items, parents=self._parents, **values
        )

    def tables(self) -> list[Table]:
        return [table for table in (self._items, self._parents) if table]

    def _step(self, template: str, **values: object) -> Table:
        return self.work.table(f"frequent/apriori/{template}", **values)
