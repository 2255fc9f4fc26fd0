"""Apriori in SQL: join, prune and count, level by level.

An itemset is its parent and one more item. Items join rarest first, so that a parent's bitmap,
which drives the counting, is the shortest that it can be.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.bitmaps import Bitmaps
from sqlmine.frequent.condense import condense
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

# Seconds on one thread, fitted to the benchmark workloads. Only their sizes matter to `auto`.
_PER_LINE = 130e-9
_PER_PAIR = 50e-9
_PER_CANDIDATE = 600e-9
_PER_SUPERSET_CHECK = 30e-6
_PER_LEVEL = 0.02
_LARGE_LEVEL = 100_000  # Candidates. Past this, look for a proof that the run must explode.


@dataclass
class OverBudget(Exception):
    """The levels from `size` on would take about `seconds`. No itemset under `min_count` counts."""

    size: int
    seconds: float
    min_count: int


def mine(
    work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions, budget: float = math.inf
) -> Itemsets:
    return Search(work, goal, options, budget).run(baskets)


class Search:
    def __init__(
        self, work: Workspace, goal: Goal, options: MiningOptions, budget: float = math.inf
    ) -> None:
        self.work, self.goal, self.budget = work, goal, budget
        # The extend join would pair items across segments, and cannot leave free items out.
        self.join = "prefix" if goal.item_limits or goal.keep != "all" else options.candidates
        self.min_count = goal.min_count
        # Whether a set is closed depends on its supersets, whatever size is asked for.
        self.deepest = goal.max_size if goal.keep == "all" else math.inf
        self.can_foresee = goal.keep == "all" and not goal.top and not goal.item_limits
        self.levels: list[Table] = []  # See keep_frequent.sql.
        self.started = self.level_started = time.perf_counter()

    def run(self, baskets: Baskets) -> Itemsets:
        work, goal = self.work, self.goal
        self.afford(baskets.lines.row_count * _PER_LINE * 2)
        items = goal.vocabulary.row_count
        lines = self.step("distinct_lines", lines=baskets.lines, item_count=items)
        self.keep(self.step("count_items", lines=lines), items, pruned=0)
        bitmaps = Bitmaps(work, lines, self.levels[0])
        while len(self.levels) < self.deepest and self.levels[-1].row_count > 1:
            work.observer.stage(f"Counting itemsets of {len(self.levels) + 1} items")
            if len(self.levels) == 1 and self.pairs_are_sparse(bitmaps):
                self.count_pairs(bitmaps)
            else:
                self.count_candidates(bitmaps)
        bitmaps.close()
        if goal.keep != "all":
            return self.condensed()
        relation = subquery("frequent/apriori/all_levels", **self.names())
        return Itemsets(relation, self.sizes(), self.min_count)

    def condensed(self) -> Itemsets:
        """Each itemset with its free items. Every closed set is among those."""
        found = sum(level.row_count for level in self.levels)
        self.afford(found * _PER_SUPERSET_CHECK)
        closures: list[Table] = []
        for size in range(1, len(self.levels) + 1):
            closures.append(self.step("closures", size=size, shorter=closures[-1:]))
        relation = subquery("frequent/apriori/all_closures", closures=closures)
        return condense(self.work, Itemsets(relation, {}, self.min_count), self.goal)

    def pairs_are_sparse(self, bitmaps: Bitmaps) -> bool:
        return bitmaps.pairs_in_baskets * _PER_PAIR < self.forecast(bitmaps)[1]

    def count_pairs(self, bitmaps: Bitmaps) -> None:
        """The fast path: count the pairs that occur, and never form the others."""
        if bitmaps.pairs_in_baskets > self.goal.max_rows and self.can_foresee:
            width = self.work.value(
                "frequent/apriori/widest_repeat", baskets=bitmaps.baskets, **self.names()
            )
            self.goal.check(self.subsets(width, base_size=0))
        self.afford(bitmaps.pairs_in_baskets * _PER_PAIR * (1 if self.deepest == 2 else 3))
        candidates = math.comb(self.levels[0].row_count, 2)
        level, pruned = self.frequent_pairs(bitmaps, candidates)
        self.keep(level, candidates, pruned)

    def frequent_pairs(self, bitmaps: Bitmaps, candidates: int) -> tuple[Table, int]:
        """The level, and how many of the candidates were ruled out uncounted."""
        pair_type = Sql("integer" if self.goal.vocabulary.row_count < 46_000 else "bigint")
        values = {"lines": bitmaps.lines, "baskets": bitmaps.baskets, "pair_type": pair_type}
        return self.step("count_pairs", buckets=None, **values), 0

    def count_candidates(self, bitmaps: Bitmaps) -> None:
        most = self.levels[-1].row_count * self.levels[0].row_count
        if self.budget < math.inf or most > 20 * _LARGE_LEVEL:
            formed, seconds = self.forecast(bitmaps)
            if formed > _LARGE_LEVEL:
                self.check_certain_growth()
            self.afford((seconds + _PER_LEVEL) * self.levels_like_this_one())
        counted = bitmaps.next_level(self.names())
        self.keep(counted.level, counted.candidates, counted.pruned)

    def forecast(self, bitmaps: Bitmaps) -> tuple[int, float]:
        """The next level's candidates, and the seconds that counting them by bitmaps takes."""
        formed, parent_baskets = self.work.row("frequent/apriori/forecast", **self.names())
        return formed, bitmaps.seconds(formed, parent_baskets) + formed * _PER_CANDIDATE

    def keep(self, level: Table, candidates: int, pruned: int) -> None:
        """Take a counted level in, and under `top` raise the threshold as far as it shows."""
        if self.goal.item_limits:
            level = self.step("admit", level=level, limits=self.goal.item_limits)
        self.levels.append(level)
        ranked = self.levels[1:]
        if self.goal.top and sum(each.row_count for each in ranked) > self.goal.top:
            first_out = self.work.run(
                "frequent/apriori/first_out", levels=ranked, top=self.goal.top
            )
            self.min_count = max(self.min_count, first_out[0][0] + 1)
        sizes = self.sizes()
        self.goal.check(sizes if self.goal.keep == "all" else {0: sum(sizes.values())})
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
        if len(self.levels) == 1 or not self.can_foresee:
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
        if self.goal.top and self.min_count > self.goal.min_count:
            return 1.2
        growth = 1 if self.goal.top else counts[-1] / counts[-2]
        return min(self.deepest - len(self.levels), 1.5 + min(growth, 4) ** 2 / 2)

    def afford(self, thread_seconds: float) -> None:
        seconds = thread_seconds / math.sqrt(self.work.budget.threads)
        # The longer SQL has run past its estimates, the less they are trusted.
        if seconds + (time.perf_counter() - self.started) / 2 > self.budget:
            raise OverBudget(len(self.levels) + 1, seconds, self.min_count)

    def step(self, template: str, **values: object) -> Table:
        return self.work.table(f"frequent/apriori/{template}", **self.names() | values)

    def names(self) -> dict[str, object]:
        return {
            "levels": self.levels,
            "min_count": self.min_count,
            "vocabulary": self.goal.vocabulary,
            "join": self.join,
            "condensed": self.goal.keep != "all",
        }
