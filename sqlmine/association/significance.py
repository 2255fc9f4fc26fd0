"""Telling rules from chance, with a correction for every rule that could have been formed."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sqlmine.association.generate import splits
from sqlmine.association.model import Rules, Sets
from sqlmine.baseline.chance import Baseline
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population
from sqlmine.inputs.widths import widest_basket
from sqlmine.options.rules import AnyRuleOptions

LEVEL = Fraction(1, 20)  # What it takes to stand out from chance, where the user has not said.


@dataclass
class Test:
    """If `lower`, it asks whether the sides meet less often than by chance, and not more."""

    work: Workspace
    population: Population
    sets: Sets
    options: AnyRuleOptions
    lower: bool = False

    @cached_property
    def baseline(self) -> Baseline:
        lists = self.sets.dictionary.lists
        return Baseline(self.work, self.population, self.options, lists, self.lower)

    def with_baseline(self, rules: Rules) -> Rules:
        """The rules with baseline_count, baseline_z and is_one_stratum.

        Petrol, which is bought alone, seems to avoid milk from milk's side, but not from its own.
        So a `lower` test must hold both ways.
        """
        tests = subquery("association/baseline.tests", rules=rules.relation, both_ways=self.lower)
        scored = self.baseline.scored(tests, self.sets.table)
        table = self.work.table("association/baseline.rules", scored=scored, both_ways=self.lower)
        return Rules(table, table.row_count)

    def passing_fisher(self, cells: Name | Sql, level: Fraction) -> Sql:
        """The rules, with their contingency cells, that independent sides would seldom give."""
        values = {"tests": self._tests, "log_level": _log(level), "lower": self.lower}
        return subquery("association/fisher", cells=cells, **values)

    def passing_baseline(self, cells: Name | Sql, level: Fraction) -> Sql:
        """Of those, given their baseline, the ones that comparable baskets would seldom give."""
        values = {"tests": self._tests, "log_level": _log(level)}
        return subquery("association/baseline.significant", cells=cells, **values)

    def significant(self, rules: Rules, level: Fraction) -> Rules:
        """`passing_baseline`, for rules without their cells."""
        kept = self.passing_baseline(self.sets.cells(rules.relation), level)
        table = self.work.table("association/baseline.among", rules=rules.relation, kept=kept)
        return Rules(table, table.row_count)

    @cached_property
    def _tests(self) -> Table:
        work, baskets, options = self.work, self.population.baskets, self.options
        sizes = range(2, 2 * max(self.sets.sizes, default=1) + 1)
        segments = self.population.segments
        return work.table(
            "association/tests",
            dictionary=self.sets.dictionary.rows,
            by_segment=segments
            and baskets.executor.tally(work, "association/widest", baskets=baskets),
            widest=None if segments else widest_basket(work, baskets),
            more_width=getattr(options, "max_absent", 0),
            max_size=options.max_size,
            log_splits=[math.log(splits(size, options.max_consequent)) for size in sizes],
        )


def _log(level: Fraction) -> float:
    return math.log(level.numerator) - math.log(level.denominator)
