"""Apriori in SQL: join, prune and count, level by level.

An itemset is its parent and one more item. Items join rarest first, so that a parent's bitmap,
which drives the counting, is the shortest that it can be.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass, replace

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import Baskets
from sqlmine.frequent.bitmaps import BitmapCounter
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.options.mining import ItemsetOptions

# Seconds on one thread, fitted to the benchmark workloads. Only their sizes matter to `auto`.
_PER_LINE = 130e-9
_PER_PAIR = 50e-9
_PER_CANDIDATE = 600e-9
_PER_LEVEL = 0.02
_LARGE_LEVEL = 100_000  # Candidates. Past this, look for a proof that the run must explode.


@dataclass
class OverBudget(Exception):
    """The levels from `size` on would take about `seconds`. No itemset under `min_count` counts."""

    size: int
    seconds: float
    min_count: int


def mine(
    work: Workspace, baskets: Baskets, goal: Goal, options: ItemsetOptions, budget: float = math.inf
) -> Itemsets:
    # Under `top`, the threshold cannot rise before the first ranked level. If that is a late
    # one, the levels before it are kept small by trying high thresholds first.
    floor = goal.min_count
    start = max(floor, baskets.count // 2) if goal.top and goal.ranked_from > 2 else floor
    while True:
        search = _Search(work, replace(goal, min_count=start), options.candidates, budget, floor)
        itemsets = search.run(baskets)
        if start == floor or itemsets.min_count > start:
            return itemsets
        budget -= time.perf_counter() - search.started
        start = max(floor, start // 2)
        work.levels.clear()


class _Search:
    def __init__(self, work: Workspace, goal: Goal, join: str, budget: float, floor: int) -> None:
        self.work, self.goal, self.join, self.budget = work, goal, join, budget
        self.min_count = goal.min_count
        self.proven_count = floor
        self.levels: list[Table] = []  # parent_id, item, codes, fingerprint, count, by rowid.
        self.started = self.level_started = time.perf_counter()

    def run(self, baskets: Baskets) -> Itemsets:
        work, goal = self.work, self.goal
        self.afford(baskets.lines.row_count * _PER_LINE * 2)
        lists = work.table(
            "frequent/apriori/basket_lists",
            lines=baskets.lines,
            item_count=goal.vocabulary.row_count,
        )
        self.keep(self.step("count_items", lists=lists), goal.vocabulary.row_count, pruned=0)
        counter = BitmapCounter(work, lists, self.levels[0])
        while len(self.levels) < goal.max_size and self.levels[-1].row_count > 1:
            work.observer.stage(f"Counting itemsets of {len(self.levels) + 1} items")
            formed, probes = work.row("frequent/apriori/forecast", **self.names())
            if not formed:
                break
            if len(self.levels) == 1 and self.pairs_are_sparse(counter, probes):
                self.count_pairs(counter, formed)
            else:
                self.count_candidates(counter, formed, probes)
        work.drop(lists, *counter.tables())
        relation = subquery("frequent/apriori/all_levels", **self.names())
        return Itemsets(relation, goal.vocabulary, self.sizes(), self.min_count)

    def pairs_are_sparse(self, counter: BitmapCounter, probes: int) -> bool:
        candidates = math.comb(self.levels[0].row_count, 2)
        by_bitmaps = counter.seconds(candidates, probes) + candidates * _PER_CANDIDATE
        return counter.pairs_in_baskets * _PER_PAIR < by_bitmaps

    def count_pairs(self, counter: BitmapCounter, formed: int) -> None:
        """The fast path: count the pairs that occur, and never form the others."""
        if counter.pairs_in_baskets > self.goal.max_rows and not self.goal.top:
            width = self.work.value("frequent/apriori/widest_repeat", **self.names(counter.lists))
            self.goal.check(self.subsets(width, base_size=0))
        self.afford(counter.pairs_in_baskets * _PER_PAIR * (1 if self.goal.max_size == 2 else 2))
        counts = subquery("frequent/apriori/count_pairs", **self.names(counter.lists))
        self.keep(self.step("next_level", counts=counts), formed, pruned=0)

    def count_candidates(self, counter: BitmapCounter, formed: int, probes: int) -> None:
        if formed > _LARGE_LEVEL:
            self.check_certain_growth()
        seconds = counter.seconds(formed, probes) + formed * _PER_CANDIDATE + _PER_LEVEL
        self.afford(seconds * self.levels_like_this_one())
        candidates = joined = self.step(f"join_{self.join}")
        if len(self.levels) > 1:
            candidates = self.step("prune", candidates=joined)
        counts = counter.count(candidates, self.levels, self.min_count)
        level = self.step("next_level", counts=counts)
        self.keep(level, joined.row_count, pruned=joined.row_count - candidates.row_count)
        self.work.drop(joined, candidates)

    def keep(self, level: Table, candidates: int, pruned: int) -> None:
        """Take a counted level in, and under `top` raise the threshold as far as it shows."""
        self.levels.append(level)
        ranked = self.levels[self.goal.ranked_from - 1 :]
        if self.goal.top and sum(each.row_count for each in ranked) > self.goal.top:
            first_out = self.work.run(
                "frequent/apriori/first_out", levels=ranked, top=self.goal.top
            )
            self.min_count = self.proven_count = max(self.min_count, first_out[0][0] + 1)
        sizes = self.sizes()
        self.goal.check(sizes)
        size, now = len(self.levels), time.perf_counter()
        self.work.record(
            Level(size, sizes.get(size, 0), candidates, pruned, now - self.level_started)
        )
        self.level_started = now

    def sizes(self) -> dict[int, int]:
        if self.min_count > self.goal.min_count:
            return dict(self.work.run("frequent/apriori/sizes", **self.names()))
        return {size: t.row_count for size, t in enumerate(self.levels, 1) if t.row_count}

    def check_certain_growth(self) -> None:
        """Stop now if the itemsets that are sure to be frequent are too many."""
        if len(self.levels) == 1 or self.goal.top:
            return
        certain: Counter[int] = Counter()
        for extensions, parents in self.work.run(
            "frequent/apriori/sure_extensions", **self.names()
        ):
            for size, number in self.subsets(extensions, len(self.levels) - 1).items():
                certain[size] += number * parents
        self.goal.check({**certain, **self.sizes()})

    def subsets(self, items: int, base_size: int) -> dict[int, int]:
        """The itemsets, by size, that any of these items form with one base."""
        added = range(1, min(items, self.goal.max_size - base_size) + 1)
        return {base_size + k: math.comb(items, k) for k in added}

    def levels_like_this_one(self) -> float:
        """Roughly, the work that is left as a multiple of the next level's."""
        counts = [1, *(level.row_count for level in self.levels)]
        growth = 1 if self.goal.top else counts[-1] / counts[-2]
        return min(self.goal.max_size - len(self.levels), 1.5 + min(growth, 4) ** 2 / 2)

    def afford(self, thread_seconds: float) -> None:
        seconds = thread_seconds / math.sqrt(self.work.threads)
        # The longer SQL has run past its estimates, the less they are trusted.
        if seconds + (time.perf_counter() - self.started) / 2 > self.budget:
            raise OverBudget(len(self.levels) + 1, seconds, self.proven_count)

    def step(self, template: str, **values: object) -> Table:
        return self.work.table(f"frequent/apriori/{template}", **self.names() | values)

    def names(self, lists: Table | None = None) -> dict[str, object]:
        return {
            "levels": self.levels,
            "min_count": self.min_count,
            "vocabulary": self.goal.vocabulary,
            "lists": lists,
        }
