"""Counting the strata in SQL, which can spill to disk and run on a cluster."""

from dataclasses import dataclass
from functools import cached_property

from sqlmine.baseline.strata import Lines, Strata
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.site import Site
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import holders


@dataclass
class SqlCounter:
    work: Workspace
    site: Site
    lines: Lines

    @cached_property
    def _distinct(self) -> Name:
        return self.site.define(self.work, "baseline/bitmaps.distinct", lines=self.lines.relation)

    def widths(self) -> tuple[Name | Sql, Name | Sql]:
        values = {"lines": self._distinct, "terms": self.lines.terms}
        widths = self.site.define(self.work, "baseline/bitmaps.widths", **values)
        return widths, self.site.tally(self.work, "baseline/bitmaps.product_counts", **values)

    def sums(self, strata: Strata, tests: Table, sets: Table) -> Table:
        work, site = self.work, self.site
        named = {"sets": sets, "terms": self.lines.terms}
        places = site.define(work, "baseline/bitmaps.places", cells=strata.cells)
        lines = site.define(
            work, "baseline/bitmaps.placed", lines=self._distinct, places=places, **named
        )
        held = holders.holders(sets, site.define(work, "frequent/words", lines=lines))
        covers = site.define(work, "baseline/bitmaps.covers", holders=held, places=places)
        shifts = subquery(
            "baseline/bitmaps.shifts", tests=tests, lines=lines, segments=strata.segments, **named
        )
        moves = site.define(work, "baseline/bitmaps.moves", shifts=shifts)
        counts = site.tally(work, "baseline/count", tests=tests, moves=moves, covers=covers)
        cells = work.table("baseline/cells", tests=tests, counts=counts)
        values = {"tests": tests, "cells": cells, "strata": strata}
        customers = strata.by_customer and subquery(
            "baseline/customers", covers=covers, places=places, shifts=shifts, **values
        )
        sums = work.table("baseline/sums", customers=customers, **values)
        work.release(*(each for each in (lines, covers, moves, cells) if isinstance(each, Table)))
        return sums
