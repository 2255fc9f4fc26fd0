"""What the options ask of the miners, ready to be answered at any thresholds."""

from dataclasses import dataclass, replace
from functools import cached_property

from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import auto
from sqlmine.frequent.auto import Miner
from sqlmine.frequent.condense import condense, sizes_of
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.frequent.population import Named, Population, permitted_only
from sqlmine.options.mining import MiningOptions


@dataclass
class Question:
    work: Workspace
    population: Population
    options: MiningOptions
    goal: Goal
    required: list[Named]  # A wanted itemset holds an item that each of these options names.
    miner: Miner | None = None
    algorithm: str = ""
    reason: str = "It was asked for."

    @property
    def is_marked(self) -> bool:
        """Whether the miner's itemsets must be sorted through: see frequent/mark.sql."""
        has_ratio = self.options.support_ratio and self.goal.keep != "all"
        return bool(
            self.required or self.population.segments or self.population.forbids or has_ratio
        )

    @cached_property
    def narrowest(self) -> int | None:
        """The required flag of the fewest lines: only baskets with such an item need be mined."""
        if not self.required:
            return None
        flags = [int(flag) for flag in self.required]
        lines = self.work.row("frequent/flag_lines", vocabulary=self.goal.vocabulary, flags=flags)
        return min(zip(lines, flags, strict=True))[1]

    def answer(
        self, thresholds: list[int], *, most: int | None = None, narrow: bool = True
    ) -> Itemsets:
        """The itemsets at these thresholds, one for each segment. More than `most` is an error.

        If `narrow`, an itemset without the `narrowest` flag has only a part of its count.
        """
        goal = replace(self.goal, min_count=min(thresholds, default=1))
        if most or self.is_marked:
            goal = replace(goal, max_rows=most or goal.max_found)
        if most and goal.keep == "all":  # What a miner holds on the way to closed sets is no sign.
            goal = replace(goal, max_found=most)
        by_miner = replace(goal, item_limits=self._item_limits(thresholds))
        if self.population.forbids and goal.keep != "all":  # Judged among the permitted ones.
            by_miner = replace(by_miner, keep="all", max_size=LARGEST_SIZE, max_rows=goal.max_found)
        lines = self._lines(thresholds, narrow)
        itemsets = self._mine(by_miner, lines)
        if self.population.forbids:
            permitted = permitted_only(itemsets.relation, self.population, goal.vocabulary)
            table = self.work.materialise(permitted)
            itemsets = replace(itemsets, relation=table, sizes=sizes_of(self.work, table))
        if by_miner.keep != goal.keep:
            itemsets = condense(self.work, itemsets, goal)
        if self.is_marked:
            required, ratio = sum(self.required), self.options.support_ratio
            itemsets = self._step("frequent/mark", itemsets, required=int(required), ratio=ratio)
        return itemsets

    def raised(self, itemsets: Itemsets, thresholds: list[int]) -> Itemsets:
        """What is left of an answer at higher thresholds."""
        itemsets = self._step(
            "frequent/raise", itemsets, thresholds=thresholds, marked=self.is_marked
        )
        return replace(itemsets, min_count=min(thresholds))

    def _mine(self, goal: Goal, lines: Table) -> Itemsets:
        self.work.levels.clear()
        baskets = replace(self.population.baskets, lines=lines)
        if self.miner:
            self.algorithm = self.options.algorithm
            return self.miner(self.work, baskets, goal, self.options)
        itemsets, self.algorithm, self.reason = auto.mine(self.work, baskets, goal, self.options)
        return itemsets

    def _item_limits(self, thresholds: list[int]) -> Table | None:
        # Closed and maximal sets are judged against all itemsets, so there the ratio only filters.
        ratio = self.goal.keep == "all" and self.options.support_ratio
        if not ratio and not self.population.segments:
            return None
        return self.work.table(
            "frequent/item_limits",
            vocabulary=self.goal.vocabulary,
            thresholds=thresholds,
            ratio=ratio,
        )

    def _lines(self, thresholds: list[int], narrow: bool) -> Table:
        """Only the lines that can matter."""
        lines = self.population.baskets.lines
        if thresholds == self.population.floors and not self.required:
            return lines
        sides = Named.antecedent_in | Named.consequent_in
        return self.population.baskets.executor.table(
            self.work,
            "frequent/narrow",
            lines=lines,
            vocabulary=self.goal.vocabulary,
            thresholds=thresholds,
            allowed=int(sides) if all(side in self.required for side in sides) else None,
            flag=narrow and self.narrowest,
        )

    def _step(self, template: str, itemsets: Itemsets, **values: object) -> Itemsets:
        table = self.work.table(
            template, itemsets=itemsets.relation, vocabulary=self.goal.vocabulary, **values
        )
        return replace(itemsets, relation=table, sizes=sizes_of(self.work, table))
