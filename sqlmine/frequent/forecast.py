"""Looking ahead between Apriori's levels, to hand over in time and to stop an explosion early."""

import math
import time
from collections import Counter
from collections.abc import Iterable

from sqlmine import plan as costs
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.bitmaps import Bitmaps
from sqlmine.frequent.model import Goal, HandOver
from sqlmine.plan import Plan
from sqlmine.thresholds import TopK

_LARGE_LEVEL = 100_000  # Candidates. Past this, look for a proof that the run must explode.


class Forecast:
    def __init__(
        self, work: Workspace, goal: Goal, plan: Plan, bitmaps: Bitmaps, collector: TopK
    ) -> None:
        self.work, self.goal, self.plan = work, goal, plan
        self.bitmaps, self.collector = bitmaps, collector
        self._started = time.perf_counter()

    def pairs_are_sparse(self, items: Table) -> bool:
        return self._pair_seconds < self._next_level(items)[1]

    def look_ahead(self, level: Table, size: int, sizes: dict[int, int]) -> None:
        """`sizes` are the numbers of itemsets so far. This raises HandOver or TooManyPatterns."""
        most = level.row_count * self.bitmaps.items.row_count
        if level.row_count < 2 or (self.plan.allowance == math.inf and most < 20 * _LARGE_LEVEL):
            return
        candidates, seconds = self._next_level(level)
        if candidates > _LARGE_LEVEL and self.goal.keep == "all" and not self.goal.is_constrained:
            self._check_certain_growth(level, size, sizes)
        if size == 1:
            seconds = min(seconds, self._pair_seconds) * (1 if self.goal.max_size == 2 else 3)
        elif self.collector.min_counts == self.goal.min_counts:  # Else `top` keeps the rest small.
            growth = 1 if self.goal.top else sizes[size] / sizes[size - 1]
            seconds *= min(max(self.goal.max_size - size, 1), 1.5 + min(growth, 4) ** 2 / 2)
        self.afford(seconds / math.sqrt(self.work.budget.threads), sizes)

    def afford(self, seconds: float, sizes: dict[int, int]) -> None:
        """Hand over, if these seconds and the steps after mining would outrun the allowance."""
        seconds += sum(sizes.values()) * self.plan.seconds_per_itemset
        # The longer SQL has run past its estimates, the less they are trusted.
        if seconds and seconds + (time.perf_counter() - self._started) / 2 > self.plan.allowance:
            raise HandOver(
                "fpgrowth",
                f"Apriori handed over after level {max(sizes, default=1)}: the rest was estimated "
                f"at {seconds:.2f} s in SQL, and at {self.plan.allowance:.2f} s in compiled code, "
                "start-up included.",
            )

    @property
    def _pair_seconds(self) -> float:
        return self.bitmaps.pairs_in_baskets * costs.SQL_PER_PAIR

    def _next_level(self, level: Table) -> tuple[int, float]:
        """Its candidates, and the seconds that one thread would take to count them."""
        candidates, parent_baskets = self.work.row(
            "frequent/apriori/forecast.candidates",
            level=level,
            min_counts=self.collector.min_counts,
        )
        words = candidates * self.bitmaps.words
        if not self.bitmaps.is_dense:
            words = min(words, parent_baskets // 3)
        return candidates, costs.level_seconds(candidates, words, self.bitmaps.word_bits)

    def _check_certain_growth(self, level: Table, size: int, sizes: dict[int, int]) -> None:
        """Count the larger itemsets that are sure to be frequent, without making them."""
        min_counts = self.collector.min_counts
        if size == 1:
            values = {"baskets": self.bitmaps.baskets, "items": level, "min_counts": min_counts}
            rows = self.work.run("frequent/apriori/forecast.widest_repeat", **values)
        else:
            values = {"level": level, "min_counts": min_counts}
            rows = self.work.run("frequent/apriori/forecast.sure_extensions", **values)
        certain = list(self._combinations(rows, size - 1))
        evidence = [(segment, min_counts[segment - 1], number) for segment, _, number in certain]
        if not self.collector.add(evidence, keep=False):
            by_size = Counter(sizes)
            for _, larger, number in certain:
                by_size[larger] += number
            self.goal.check(by_size)

    def _combinations(
        self, rows: list[tuple[int, ...]], base_size: int
    ) -> Iterable[tuple[int, int, int]]:
        """Segment, size and number of the itemsets that add two or more sure items to a base."""
        for segment, items, bases in rows:
            for added in range(2, min(items, self.goal.max_size - base_size) + 1):
                yield segment, base_size + added, bases * math.comb(items, added)
