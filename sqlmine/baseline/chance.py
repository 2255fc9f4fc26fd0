"""What chance gives each of some tests: the one entry to this package."""

from dataclasses import dataclass, replace
from functools import cached_property

from sqlmine.baseline.in_sql import SqlCounter
from sqlmine.baseline.strata import Counter, Lines, Strata, baseline_lines, stratify
from sqlmine.engine import loops
from sqlmine.engine.executor import LOCAL
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population
from sqlmine.options.rules import AnyRuleOptions

# In SQL: for each line, and for each test and word of 64 baskets.
_SECONDS_PER_LINE = 150e-9
_SECONDS_PER_WORD = 900e-9


@dataclass
class Baseline:
    """The strata are worked out on first use, and serve all later tests of the run."""

    work: Workspace
    population: Population
    options: AnyRuleOptions
    dictionary: Name  # As lists, by code.
    lower: bool  # Whether to look for counts under the baseline.
    _test_count: int = 0

    def __post_init__(self) -> None:
        """Segments that hold parts of the same baskets are compared as one."""
        whole, segments = self.population.whole, self.population.segments
        if whole and segments:
            table = self.work.table(
                "frequent/whole.merged_segments",
                segments=segments.table,
                columns=whole.basket_columns,
            )
            baskets = whole.joined_up(self.work, self.population.baskets)
            merged = replace(segments, table=table)
            self.population = replace(self.population, baskets=baskets, segments=merged)

    def scored(self, tests: Name | Sql, sets: Name | Sql) -> Sql:
        """The tests, each with its baseline_count and the z scores of baseline/z_scores.sql.

        A test has a count, and the ids of three `sets`: see baseline/tests.sql.
        """
        return subquery("baseline/z_scores", tests=self._compared(tests, sets), lower=self.lower)

    def _compared(self, tests: Name | Sql, sets: Name | Sql) -> Sql:
        work = self.work
        work.observer.stage("Comparing with baskets that are alike")
        numbered = work.table("baseline/tests.numbered", tests=tests)
        self._test_count = numbered.row_count
        if not numbered.row_count or not self._strata:
            return subquery("baseline/tests.from_counts", tests=numbered, sets=sets)
        if self.population.whole and (segments := self.population.segments):
            sets = subquery("frequent/whole.merged_sets", sets=sets, segments=segments.table)
        named = work.table(
            "baseline/tests.named_sets", tests=numbered, sets=sets, dictionary=self.dictionary
        )
        sums = self._counter.sums(self._strata, numbered, named)
        return subquery(
            "baseline/tests.from_strata", tests=numbered, sums=sums, strata=self._strata, sets=named
        )

    @cached_property
    def _lines(self) -> Lines:
        return baseline_lines(self.work, self.population, self.options)

    @cached_property
    def _strata(self) -> Strata | None:
        return stratify(
            self.work,
            self.population,
            self._lines,
            self._counter,
            self.options,
            for_substitutes=self.lower,
        )

    @cached_property
    def _counter(self) -> Counter:
        executor = self.population.baskets.executor
        if executor is LOCAL and self._compiled_pays():
            from sqlmine.baseline.compiled import CompiledCounter

            return CompiledCounter(self.work, self._lines)
        return SqlCounter(self.work, executor, self._lines)

    def _compiled_pays(self) -> bool:
        if self.options.algorithm != "auto":
            return self.options.algorithm not in ("apriori", "pcy")
        return loops.is_loaded()
