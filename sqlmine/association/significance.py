"""Telling rules from chance: by Fisher's test, and by the baseline of comparable baskets.

A significance level is shared out among every rule that the search could have formed.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from sqlmine.association.generate import consequent_sizes
from sqlmine.association.itemsets import NumberedItemsets, Rules
from sqlmine.association.measures import contingency_tables
from sqlmine.baseline.chance import Baseline
from sqlmine.baseline.lines import Controls
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.population import Population
from sqlmine.inputs.widths import widest_basket
from sqlmine.options.rules import AnyRuleOptions

LEVEL = Fraction(1, 20)  # What it takes to stand out from chance, where the user has not said.


@dataclass
class ChanceTests:
    """The two tests, for any rules over these itemsets. The baseline says which tail they take."""

    work: Workspace
    population: Population
    sets: NumberedItemsets
    baseline: Baseline
    # The limits on the rules that could have been formed.
    max_size: int | None = None
    max_consequent: int | None = None
    max_absent: int = 0

    @classmethod
    def of(
        cls,
        work: Workspace,
        mined: Mined,
        sets: NumberedItemsets,
        options: AnyRuleOptions,
        *,
        lower: bool = False,
    ) -> Self:
        """If `lower`, they ask whether the sides meet less often than by chance, and not more."""
        population = mined.population
        baseline = Baseline(work, population, Controls.of(options), mined.plan.is_compiled, lower)
        limits = options.max_size, options.max_consequent, getattr(options, "max_absent", 0)
        return cls(work, population, sets, baseline, *limits)

    def with_baseline(self, rules: Name | Sql) -> Rules:
        """The rules with baseline_count, baseline_z and is_one_stratum.

        Petrol, which is bought alone, seems to avoid milk from milk's side, but not from its own.
        So a test of the lower tail must hold both ways.
        """
        both_ways = self.baseline.lower
        tests = subquery("association/baseline.tests", rules=rules, both_ways=both_ways)
        scored = self.baseline.scored(tests, self.sets.table, self.sets.dictionary.lists)
        return Rules.of(
            self.work.table("association/baseline.rules", scored=scored, both_ways=both_ways)
        )

    def passing_fisher(self, rules: Name | Sql, level: Fraction) -> Sql:
        """The rules that independent sides would seldom give, with their contingency tables."""
        return subquery(
            "association/fisher.significant",
            cells=contingency_tables(self.sets, rules),
            lower=self.baseline.lower,
            corrections=self._corrections,
            log_level=_log(level),
        )

    def passing_baseline(self, rules: Name | Sql, level: Fraction) -> Sql:
        """Of the rules of `with_baseline`, those that comparable baskets would seldom give."""
        return subquery(
            "association/significance.beyond_baseline",
            rules=rules,
            sets=self.sets.table,
            corrections=self._corrections,
            log_level=_log(level),
        )

    @cached_property
    def _corrections(self) -> Table:
        work, baskets, segments = self.work, self.population.baskets, self.population.segments
        sizes = range(2, 2 * self.sets.largest_size + 1)  # A negative pair is two itemsets.
        return work.table(
            "association/significance.corrections",
            dictionary=self.sets.dictionary.rows,
            by_segment=segments
            and baskets.executor.tally(work, "association/significance.widest", baskets=baskets),
            widest=None if segments else widest_basket(work, baskets),
            max_absent=self.max_absent,
            max_size=self.max_size,
            log_splits=[math.log(self._split_count(size)) for size in sizes],
        )

    def _split_count(self, size: int) -> int:
        """The number of rules that one itemset of this size could give."""
        return sum(math.comb(size, k) for k in consequent_sizes(size, self.max_consequent))


def _log(level: Fraction) -> float:
    return math.log(level.numerator) - math.log(level.denominator)
