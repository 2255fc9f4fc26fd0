"""Counting the strata in SQL, which can spill to disk and run on a cluster."""

from dataclasses import dataclass
from functools import cached_property

from sqlmine.baseline.strata import Lines, Strata
from sqlmine.engine.executor import Executor
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover


@dataclass
class SqlCounter:
    work: Workspace
    executor: Executor
    lines: Lines

    @cached_property
    def _distinct(self) -> Name:
        return self.executor.define(
            self.work, "baseline/bitmaps.distinct", lines=self.lines.relation
        )

    def widths(self) -> tuple[Name | Sql, Name | Sql]:
        values = {"lines": self._distinct, "terms": self.lines.terms}
        widths = self.executor.define(self.work, "baseline/bitmaps.widths", **values)
        return widths, self.executor.tally(self.work, "baseline/bitmaps.product_counts", **values)

    def sums(self, strata: Strata, tests: Table, sets: Table) -> Table:
        work, executor = self.work, self.executor
        places = executor.define(work, "baseline/bitmaps.places", cells=strata.cells)
        lines = subquery(
            "baseline/bitmaps.placed",
            lines=self._distinct,
            places=places,
            sets=sets,
            terms=self.lines.terms,
        )
        words = executor.define(work, "frequent/cover.bitmaps", lines=lines)
        held = cover.covers(sets, words)
        covers = executor.define(work, "baseline/bitmaps.covers", holders=held, places=places)
        moves = self._moves(strata, tests, sets, words)
        counts = executor.tally(work, "baseline/count", tests=tests, moves=moves, covers=covers)
        cells = work.table("baseline/cells", tests=tests, counts=counts)
        values = {"tests": tests, "cells": cells, "strata": strata}
        customers = strata.by_customer and subquery(
            "baseline/customers", covers=covers, places=places, moves=moves, **values
        )
        return work.table("baseline/sums", customers=customers, **values)

    def _moves(self, strata: Strata, tests: Table, sets: Table, words: Name) -> Sql:
        """Each antecedent's baskets, by how much of their width it takes up."""
        work, executor = self.work, self.executor
        steps = work.table(
            "baseline/bitmaps.steps",
            tests=tests,
            sets=sets,
            terms=self.lines.terms,
            segments=strata.segments,
        )
        levels: list[Name | Sql] = [subquery("baseline/bitmaps.touched", steps=steps, words=words)]
        for step in range(1, work.value("baseline/bitmaps.step_count", steps=steps) + 1):
            values = {"before": levels[-1], "steps": steps, "step": step, "words": words}
            levels.append(executor.define(work, "baseline/bitmaps.shifted", **values))
        return subquery("baseline/bitmaps.moves", levels=levels[1:])
