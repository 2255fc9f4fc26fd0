"""Sorting the baskets into cells of comparable ones.

A group is the baskets of one segment with the same values of `within`. A cell is the baskets of
one group and one width. Cells are numbered so that one item fewer is one cell lower: a basket's
stratum, for an antecedent, is its cell less the number of the antecedent's products that it holds.
"""

from dataclasses import dataclass
from typing import Protocol

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent.population import Population, carried
from sqlmine.options.rules import AnyRuleOptions

_FEW_BASKETS, _ISOLATED_SHARE = 5, 1 / 3


@dataclass(frozen=True)
class Lines:
    """The baskets, as the baseline reads them."""

    # basket, key. A key is an item's rank or, past the ranks, a binary digit of the number of
    # products that the basket holds in one category. A line may repeat.
    relation: Name | Sql
    row_count: int
    key_count: int  # No key is as high.
    # rank, key, weight: how much of a basket's width an item takes up, if the basket has that key.
    # The products are the items that are their own key.
    terms: Table
    traits: Name | None  # basket, segment, within, customer. A customer's baskets are adjacent.


@dataclass(frozen=True)
class Strata:
    cells: Name  # basket, cell, customer.
    segments: Table  # segment, first_cell, last_cell, by_width.
    by_customer: bool
    scale: int  # Fractions are added as whole numbers of 1 / scale, so that order cannot matter.
    square_scale: int  # The same for the squares of customers' excesses.


class Counter(Protocol):
    """The two steps that read every line."""

    def widths(self) -> tuple[Name | Sql, Name | Sql]:
        """basket and width, for each basket with a line; rank and held, for each product."""

    def sums(self, strata: Strata, tests: Table, sets: Table) -> Table:
        """The rows of baseline/sums.sql. `sets` has the id, segment and keys of the tests' sets."""


def baseline_lines(work: Workspace, population: Population, options: AnyRuleOptions) -> Lines:
    baskets, executor = population.baskets, population.baskets.executor
    lines: Name | Sql = baskets.lines
    traits = _traits(work, population, options)
    if carried(options, "customer"):
        lines = subquery("baseline/strata.renumbered", lines=lines, traits=traits)
    if not population.parents:
        terms = work.table("baseline/strata.product_terms", items=baskets.items)
        keyed = subquery("baseline/strata.keyed", lines=lines)
        return Lines(keyed, baskets.lines.row_count, terms.row_count + 1, terms, traits)
    values = {"items": baskets.items, "parents": population.parents}
    held = executor.define(work, "baseline/categories.products_held", lines=lines, **values)
    most = executor.tally(work, "baseline/categories.most_held", held=held)
    terms = work.table("baseline/categories.terms", most=most, **values)
    keyed = subquery("baseline/categories.keyed", lines=lines, held=held, terms=terms)
    key_count = baskets.items.row_count + terms.row_count + 1
    return Lines(keyed, 2 * baskets.lines.row_count, key_count, terms, traits)


def _traits(work: Workspace, population: Population, options: AnyRuleOptions) -> Name | None:
    baskets, customer = population.baskets, carried(options, "customer")
    within = {
        column: Sql(f"carried_{place}")
        for place, (option, column, _) in enumerate(options.carried(), 1)
        if option == "within"
    }
    if not (within or customer or population.segments):
        return None
    traits = baskets.executor.define(
        work,
        "baseline/strata.traits",
        lines=baskets.carried,
        segments=population.segments,
        within=within,
        customer=customer,
    )
    if within:
        mixed = baskets.executor.tally(work, "baseline/strata.mixed", traits=traits)
        for ((column, low, high),) in work.run("engine/tables.select", relation=mixed):
            raise InputError(
                f'`within` needs one value for each basket, but "{column}" is both "{low}" and '
                f'"{high}" in one. Name a column of the basket, such as its store or month. For '
                "a column of the items, such as their category, see `across`."
            )
    return traits


def stratify(
    work: Workspace,
    population: Population,
    lines: Lines,
    counter: Counter,
    options: AnyRuleOptions,
    *,
    for_substitutes: bool,
) -> Strata | None:
    """None if each segment is one stratum, and its baskets are the units of evidence."""
    baskets, executor = population.baskets, population.baskets.executor
    widths, item_counts = counter.widths()
    described = subquery("baseline/strata.described", widths=widths, traits=lines.traits)
    sizes = work.table(
        "engine/tables.select",
        relation=executor.tally(work, "baseline/strata.sizes", baskets=described),
    )
    groups = work.table(
        "baseline/groups",
        sizes=sizes,
        item_counts=item_counts,
        items=baskets.items if population.segments else None,
        basket_counts=population.segments.basket_counts if population.segments else [baskets.count],
        for_substitutes=for_substitutes,
        has_widths=baskets.reading.shape != "attributes",
    )
    segments = work.table("baseline/strata.segments", groups=groups)
    by_customer = bool(carried(options, "customer"))
    if not by_customer and not work.value("baseline/strata.any_divided", segments=segments):
        return None
    cells = executor.define(work, "baseline/strata.cells", baskets=described, groups=groups)
    _note_weak_evidence(work, groups, sizes, lines.traits if by_customer else None, options)
    bits = baskets.count.bit_length()  # A sum is at most N, and one of squares at most N².
    scale, square_scale = 1 << min(62 - bits, 42), 1 << min(max(62 - 2 * bits, 0), 34)
    return Strata(cells, segments, by_customer, scale, square_scale)


def _note_weak_evidence(
    work: Workspace, groups: Table, sizes: Table, traits: Name | None, options: AnyRuleOptions
) -> None:
    if options.within:
        share = work.value("baseline/strata.isolated", groups=groups, sizes=sizes, few=_FEW_BASKETS)
        if share > _ISOLATED_SHARE:
            work.notes.append(
                f"`within` leaves {share:.0%} of the baskets with under {_FEW_BASKETS} comparable "
                "ones, which pulls adjusted lifts towards 1 and hides real rules. Make it coarser."
            )
    if traits:
        for customer, share in work.run("baseline/strata.walk_ins", traits=traits):
            work.notes.append(
                f'The customer "{customer}" has {share:.0%} of the baskets, and so hides real '
                "rules. If it stands for unknown customers, make it NULL in a SELECT."
            )
