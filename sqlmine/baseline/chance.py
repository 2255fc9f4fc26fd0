"""What chance would give each of some rules: the one entry to this package."""

from dataclasses import dataclass, replace
from functools import cached_property

from sqlmine.baseline.in_sql import SqlCounter
from sqlmine.baseline.lines import Controls, keyed_lines
from sqlmine.baseline.strata import Strata, StratumCounter, stratify
from sqlmine.engine.executor import LOCAL
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population


@dataclass
class Baseline:
    """A population's strata. They are worked out on first use, and serve all later tests."""

    work: Workspace
    population: Population
    controls: Controls
    is_compiled: bool  # Whether compiled code may do the counting.
    lower: bool = False  # Whether to look for counts under the baseline, and not over it.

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

    def scored(self, tests: Name | Sql, sets: Name | Sql, dictionary: Name) -> Sql:
        """The tests, each with its baseline_count, basket_z, customer_z and is_one_stratum.

        A test asks: of the baskets that hold the set `given`, do those with the set `antecedent`
        hold the set `outcome` more often than others of their stratum? Its row has those three
        ids, with -1 for the empty set, and the `count` that was seen. `sets` has id, segment,
        codes, count and basket_count. `dictionary` is one row, with the list `rank_of`, by code.
        """
        work = self.work
        work.observer.stage("Comparing with baskets that are alike")
        tests = work.table("baseline/chance.numbered", tests=tests)
        counter, strata = self._stratified if tests.row_count else (None, None)
        if counter and strata:
            if self.population.whole and (segments := self.population.segments):
                sets = subquery("frequent/whole.merged_sets", sets=sets, segments=segments.table)
            sets = work.table(
                "baseline/chance.named_sets", tests=tests, sets=sets, dictionary=dictionary
            )
            sums = counter.sums(strata, tests, sets)
            tests = subquery(
                "baseline/chance.from_strata", tests=tests, sums=sums, strata=strata, sets=sets
            )
        else:
            tests = subquery("baseline/chance.from_counts", tests=tests, sets=sets)
        return subquery("baseline/chance.z_scores", tests=tests, lower=self.lower)

    @cached_property
    def _stratified(self) -> tuple[StratumCounter, Strata | None]:
        work, population, executor = self.work, self.population, self.population.baskets.executor
        lines = keyed_lines(work, population, self.controls)
        counter: StratumCounter
        if self.is_compiled and executor is LOCAL:
            from sqlmine.baseline.compiled import CompiledCounter

            counter = CompiledCounter(work, lines)
        else:
            counter = SqlCounter(work, executor, lines)
        return counter, stratify(
            work, population, lines.traits, counter, self.controls, for_substitutes=self.lower
        )


def basket_strata(work: Workspace, population: Population, controls: Controls) -> Strata | None:
    """The strata, for a caller that counts for itself. The baskets keep their own numbers."""
    if population.baskets.reading.shape == "attributes" and controls == Controls():
        return None
    lines = keyed_lines(work, population, controls)
    counter = SqlCounter(work, LOCAL, lines)
    strata = stratify(work, population, lines.traits, counter, controls, for_substitutes=False)
    if strata and controls.customer:
        cells = work.table("baseline/strata.as_read", cells=strata.cells, traits=lines.traits)
        return replace(strata, cells=cells)
    return strata
