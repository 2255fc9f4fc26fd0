"""Sorting the baskets into cells of comparable ones.

A group is the baskets of one segment with the same values of `within`. A cell is the baskets of
one group and one width. Cells are numbered so that one item fewer is one cell lower: a basket's
stratum, for an antecedent, is its cell less the number of the antecedent's products that it holds.
"""

from dataclasses import dataclass
from typing import Protocol

from sqlmine.baseline.lines import Controls
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population

_FEW_BASKETS, _ISOLATED_SHARE = 5, 1 / 3


@dataclass(frozen=True)
class Strata:
    cells: Name  # basket, cell, customer.
    segments: Table  # segment, first_cell, last_cell, by_width.
    by_customer: bool
    scale: int  # Fractions are added as whole numbers of 1 / scale, so that order cannot matter.
    square_scale: int  # The same for the squares of customers' excesses.


class StratumCounter(Protocol):
    """The two steps that read every line."""

    def widths(self) -> tuple[Name | Sql, Name | Sql]:
        """Two tables: basket and width, if it has a line; a product's rank, and baskets `held`."""

    def sums(self, strata: Strata, tests: Table, sets: Table) -> Table:
        """The rows of `sums` in baseline/sums.sql. `sets` has an id, a segment and keys."""


def stratify(
    work: Workspace,
    population: Population,
    traits: Name | None,
    counter: StratumCounter,
    controls: Controls,
    *,
    for_substitutes: bool,
) -> Strata | None:
    """None if each segment is one stratum, and its baskets are the units of evidence."""
    baskets, executor = population.baskets, population.baskets.executor
    widths, item_counts = counter.widths()
    described = subquery("baseline/strata.described", widths=widths, traits=traits)
    sizes = work.materialise(executor.tally(work, "baseline/strata.sizes", baskets=described))
    if for_substitutes:
        by_width = subquery("baseline/strata.with_neighbours", sizes=sizes)
    else:
        segmented = population.segments
        by_width = subquery(
            "baseline/strata.overdispersed",
            sizes=sizes,
            item_counts=item_counts,
            items=segmented and baskets.items,
            basket_counts=segmented.basket_counts if segmented else [baskets.count],
        )
    has_widths = baskets.reading.shape != "attributes"
    groups = work.table(
        "baseline/strata.groups", sizes=sizes, by_width=by_width, has_widths=has_widths
    )
    segments = work.table("baseline/strata.segments", groups=groups)
    is_divided, unsized = work.row("baseline/strata.overview", segments=segments, sizes=sizes)
    if unsized and has_widths:
        _note_unsized(work, unsized, segments.row_count)
    if not controls.customer and not is_divided:
        return None
    if controls.within:
        _note_isolated(work, groups, sizes)
    if controls.customer:
        _note_walk_ins(work, traits)
    cells = executor.define(work, "baseline/strata.cells", baskets=described, groups=groups)
    bits = baskets.count.bit_length()  # A sum is at most N, and one of squares at most N².
    scale, square_scale = 1 << min(62 - bits, 42), 1 << min(max(62 - 2 * bits, 0), 34)
    return Strata(cells, segments, bool(controls.customer), scale, square_scale)


def _note_unsized(work: Workspace, unsized: int, segments: int) -> None:
    """The report words its sentences by this note."""
    where = f" in {unsized:,} of the {segments:,} segments" if unsized < segments else ""
    note = f"The baseline does not allow for basket size{where}, as sizes vary too little."
    if note not in work.notes:  # A holdout has a baseline too.
        work.notes.append(note)


def _note_isolated(work: Workspace, groups: Table, sizes: Table) -> None:
    share = work.value("baseline/strata.isolated", groups=groups, sizes=sizes, few=_FEW_BASKETS)
    if share > _ISOLATED_SHARE:
        work.notes.append(
            f"`within` leaves {share:.0%} of the baskets with under {_FEW_BASKETS} comparable "
            "ones, which pulls adjusted lifts towards 1 and hides real rules. Make it coarser."
        )


def _note_walk_ins(work: Workspace, traits: Name | None) -> None:
    for customer, share in work.run("baseline/strata.walk_ins", traits=traits):
        work.notes.append(
            f'The customer "{customer}" has {share:.0%} of the baskets, and so hides real '
            "rules. If it stands for unknown customers, make it NULL in a SELECT."
        )
