"""Apriori in SQL: join, prune and count, level by level.

A level holds the frequent itemsets of one size. Each is its parent, from the level before, and one
more item. Its cover is the baskets that hold it, kept as a bit per basket: see bitmaps.py.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.bitmaps import Bitmaps
from sqlmine.frequent.collect import collect, sizes_of
from sqlmine.frequent.forecast import Forecast
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.plan import Plan
from sqlmine.thresholds import TopK


@dataclass(frozen=True)
class Frequent:
    """One level."""

    size: int
    itemsets: Table  # id, parent_id, segment, last_item, code_1, code_2 and so on, count.
    covers: Table | None  # id, word, bits. None if the level was counted without them.
    candidates: int
    pruned: int = 0


def mine(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> Itemsets:
    return Apriori(work, lines, goal, plan).run()


class Apriori:
    def __init__(self, work: Workspace, lines: Table, goal: Goal, plan: Plan) -> None:
        self.work, self.goal, self.plan = work, goal, plan
        self._started = time.perf_counter()
        self.collector = TopK(goal.min_counts, goal.top)
        self.min_counts = self.collector.min_counts  # Under `top`, these rise after each level.
        self.bitmaps = Bitmaps(work, lines, goal.vocabulary, self.min_counts)
        self.forecast = Forecast(work, goal, plan, self.bitmaps, self.collector)

    def levels(self) -> Iterator[Frequent]:
        level = self.frequent_items()
        yield level
        while level.itemsets.row_count > 1:
            if level.size == 1 and self.pairs_are_sparse(level):
                level = self.count_pairs(level)
            else:
                candidates = self.join(level)
                hopeful = self.prune(candidates, level)
                level = self.count(candidates, hopeful, level)
            yield level

    def frequent_items(self) -> Frequent:
        return Frequent(1, self.bitmaps.items, None, self.goal.vocabulary.row_count)

    def join(self, level: Frequent) -> Table:
        """The candidates of one item more."""
        if self.plan.join == "extend":
            return self.work.table(
                "frequent/apriori/join_extend",
                level=level,
                items=self.bitmaps.items,
                min_counts=self.min_counts,
            )
        return self.work.table(
            "frequent/apriori/join", level=level, min_counts=self.min_counts, goal=self.goal
        )

    def prune(self, candidates: Table, level: Frequent) -> Table:
        """The ids of those whose subsets are all frequent."""
        numbered = subquery("frequent/apriori/bitmaps.numbered", candidates=candidates)
        if level.size == 1:  # A pair's subsets are its parents.
            return self.work.table("frequent/apriori/pairs.allowed", pairs=numbered, goal=self.goal)
        if self.goal.keep != "all":  # The join has left out some frequent subsets.
            return self.work.materialise(numbered)
        return self.work.table(
            "frequent/apriori/prune", candidates=candidates, level=level, min_counts=self.min_counts
        )

    def count(self, candidates: Table, hopeful: Table, level: Frequent) -> Frequent:
        """The next level. A candidate's cover is its parent's, less those without its last item."""
        parents = level.covers or self.bitmaps.covers_of(level.itemsets, level.size, hopeful)
        covers = self.bitmaps.intersect(hopeful, parents)
        itemsets = self.work.table(
            "frequent/apriori/count",
            candidates=candidates,
            covers=covers,
            min_counts=self.min_counts,
        )
        self.work.release(candidates, hopeful, parents if level.size > 1 else None)
        formed = candidates.row_count
        return Frequent(level.size + 1, itemsets, covers, formed, formed - hopeful.row_count)

    def pairs_are_sparse(self, items: Frequent) -> bool:
        return self.forecast.pairs_are_sparse(items.itemsets)

    def count_pairs(self, items: Frequent, occurring: Sql | None = None) -> Frequent:
        """Where most pairs never occur: count those that do, straight from the baskets."""
        counted = subquery(
            "frequent/apriori/pairs.counted",
            occurring=occurring or self.bitmaps.occurring_pairs(),
            items=items.itemsets,
            vocabulary=self.goal.vocabulary,
            min_counts=self.min_counts,
        )
        pairs = self.work.table("frequent/apriori/pairs.allowed", pairs=counted, goal=self.goal)
        return Frequent(2, pairs, None, math.comb(items.itemsets.row_count, 2))

    def run(self) -> Itemsets:
        """Take in each level, and look ahead before the next one is made."""
        work, goal, started = self.work, self.goal, self._started
        tables: list[Table] = []
        log: list[Level] = []
        for level in self.levels():
            tables.append(level.itemsets)
            if goal.top and level.size > 1:
                self.collector.add(work.run("frequent/apriori/levels.histogram", level=tables[-1]))
            sizes = self._sizes(tables)
            goal.check(sizes if goal.keep == "all" else {0: sum(sizes.values())})
            found, now = sizes.get(level.size, 0), time.perf_counter()
            log.append(Level(level.size, found, level.candidates, level.pruned, now - started))
            work.observer.level(log[-1])
            # Whether a set is closed depends on its supersets, whatever size is asked for.
            if level.size == goal.max_size and goal.keep == "all":
                break
            self.forecast.look_ahead(level.itemsets, level.size, sizes)
            work.observer.stage(f"Counting itemsets of {level.size + 1} items")
            started = now
        self.bitmaps.release(level.covers)
        self.forecast.afford(0, self._sizes(tables))
        if goal.keep == "all":
            return Itemsets(self._frequent(tables), self._sizes(tables), self.min_counts, log)
        settled = replace(goal, min_counts=self.min_counts, top=None)
        return replace(collect(work, self._closures(tables), settled), levels=log)

    def _frequent(self, levels: list[Table]) -> Sql:
        return subquery(
            "frequent/apriori/levels.together", levels=levels, min_counts=self.min_counts
        )

    def _sizes(self, levels: list[Table]) -> dict[int, int]:
        if self.min_counts == self.goal.min_counts:
            return {size: each.row_count for size, each in enumerate(levels, 1) if each.row_count}
        return sizes_of(self.work, self._frequent(levels))

    def _closures(self, levels: list[Table]) -> Sql:
        """Each closed set is an itemset of some level, with its perfect extensions added back."""
        closures: list[Table] = []
        for size in range(1, len(levels) + 1):
            values = {"levels": levels, "size": size, "shorter": closures[-1:]}
            closures.append(self.work.table("frequent/apriori/levels.closures", **values))
        return subquery("engine/tables.union", relations=closures)
