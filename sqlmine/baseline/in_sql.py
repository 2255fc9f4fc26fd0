"""Counting the strata in SQL, which can spill to disk and run on a cluster."""

from sqlmine.baseline.lines import KeyedLines
from sqlmine.baseline.strata import Strata
from sqlmine.engine.executor import LOCAL, Executor
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover


class SqlCounter:
    def __init__(self, work: Workspace, executor: Executor, lines: KeyedLines) -> None:
        self._work, self._executor, self._terms = work, executor, lines.terms
        self._lines = self._define("baseline/in_sql.distinct", lines=lines.relation)

    def widths(self) -> tuple[Name | Sql, Name | Sql]:
        values = {"lines": self._lines, "terms": self._terms}
        held = self._executor.tally(self._work, "baseline/in_sql.product_counts", **values)
        return self._define("baseline/in_sql.widths", **values), held

    def sums(self, strata: Strata, tests: Table, sets: Table) -> Table:
        work, terms = self._work, self._terms
        places = self._define("baseline/in_sql.places", cells=strata.cells, lines=self._lines)
        lines = subquery(
            "baseline/in_sql.placed", lines=self._lines, places=places, sets=sets, terms=terms
        )
        words = self._define("frequent/cover.bitmaps", lines=lines)
        covers = self._define("engine/tables.select", relation=cover.covers(sets, words))
        touched, moves = self._moves(strata, tests, sets, words)
        word_cells = self._define("baseline/in_sql.word_cells", places=places)
        moved = {"moves": moves, "word_cells": word_cells}
        occupied = self._total("baseline/in_sql.occupied", tests=tests, covers=covers, **moved)
        probes = work.table("baseline/in_sql.probes", tests=tests)
        counts = self._total(
            "baseline/count",
            probes=probes,
            occupied=occupied,
            covers=covers,
            word_cells=word_cells,
            moving=self._define(
                "baseline/in_sql.moving", touched=touched, occupied=occupied, **moved
            ),
        )
        margins = subquery(
            "baseline/sums.margins", tests=tests, probes=probes, occupied=occupied, counts=counts
        )
        squares = strata.by_customer and subquery(
            "baseline/sums.customer_squares",
            tests=tests,
            margins=work.materialise(margins),
            covers=covers,
            places=places,
            moves=moves,
            strata=strata,
        )
        sums = work.table(
            "baseline/sums.sums", tests=tests, margins=margins, squares=squares, scale=strata.scale
        )
        work.release(occupied, counts)
        return sums

    def _moves(self, strata: Strata, tests: Table, sets: Table, words: Name) -> tuple[Name, Sql]:
        """The baskets that hold any of each antecedent; and the same, by how much of it."""
        steps = self._work.table(
            "baseline/in_sql.steps",
            tests=tests,
            sets=sets,
            terms=self._terms,
            segments=strata.segments,
        )
        levels = [self._define("baseline/in_sql.touched", steps=steps, words=words)]
        for step in range(1, self._work.value("baseline/in_sql.step_count", steps=steps) + 1):
            values = {"before": levels[-1], "steps": steps, "step": step, "words": words}
            levels.append(self._define("baseline/in_sql.shifted", **values))
        return levels[0], subquery("baseline/in_sql.moves", levels=levels[1:])

    def _define(self, template: str, /, **values: object) -> Name:
        return self._executor.define(self._work, template, **values)

    def _total(self, template: str, /, **values: object) -> Table:
        """A template's rows, with their `baskets` added up over the parts that a cluster holds."""
        if self._executor is LOCAL:
            return self._work.table(template, **values)
        tally = self._executor.tally(self._work, template, **values)
        return self._work.table("baseline/in_sql.totals", tally=tally)
