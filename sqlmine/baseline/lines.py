"""The baskets as the baseline reads them: their lines, and what makes two of them comparable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent.population import Population, carried
from sqlmine.options.mining import MiningOptions


@dataclass(frozen=True)
class Controls:
    """What the baseline allows for besides width, as columns of `Baskets.carried`."""

    within: Mapping[str, Sql] = field(default_factory=dict)  # By the user's name for each.
    customer: Sql | None = None

    @classmethod
    def of(cls, options: MiningOptions) -> Self:
        within = {
            column: Sql(f"carried_{place}")
            for place, (option, column, _) in enumerate(options.carried(), 1)
            if option == "within"
        }
        return cls(within, carried(options, "customer"))


@dataclass(frozen=True)
class KeyedLines:
    """Lines from which follows how much of a basket's width any itemset takes up.

    A product takes up 1. A category takes up the number of its products in the basket, so each
    binary digit of that number is a further line, with a key past the items' ranks.
    """

    relation: Name | Sql  # basket, key. An item's key is its rank. A line may repeat.
    row_count: int
    key_count: int  # No key is as high.
    # rank, key, weight: the item takes up this much of the width of a basket that has the key.
    # The products are the items that are their own key.
    terms: Table
    traits: Name | None  # basket, segment, within, customer. A customer's baskets are adjacent.


def keyed_lines(work: Workspace, population: Population, controls: Controls) -> KeyedLines:
    baskets, executor = population.baskets, population.baskets.executor
    lines: Name | Sql = baskets.lines
    traits = _traits(work, population, controls)
    if controls.customer:
        lines = subquery("baseline/lines.renumbered", lines=lines, traits=traits)
    if not population.parents:
        terms = work.table("baseline/lines.product_terms", items=baskets.items)
        keyed = subquery("baseline/lines.keyed", lines=lines)
        return KeyedLines(keyed, baskets.lines.row_count, terms.row_count + 1, terms, traits)
    taxonomy = {"items": baskets.items, "parents": population.parents}
    held = executor.define(work, "baseline/lines.products_held", lines=lines, **taxonomy)
    most = executor.tally(work, "baseline/lines.most_held", held=held)
    terms = work.table("baseline/lines.category_terms", most=most, **taxonomy)
    keyed = subquery("baseline/lines.keyed_with_categories", lines=lines, held=held, terms=terms)
    key_count = baskets.items.row_count + terms.row_count + 1
    return KeyedLines(keyed, 2 * baskets.lines.row_count, key_count, terms, traits)


def _traits(work: Workspace, population: Population, controls: Controls) -> Name | None:
    if not (controls.within or controls.customer or population.segments):
        return None
    executor = population.baskets.executor
    traits = executor.define(
        work,
        "baseline/lines.traits",
        lines=population.baskets.carried,
        segments=population.segments,
        within=controls.within,
        customer=controls.customer,
    )
    if controls.within:
        mixed = executor.tally(work, "baseline/lines.mixed", traits=traits)
        for ((column, low, high),) in work.run("engine/tables.select", relation=mixed):
            raise InputError(
                f'`within` needs one value for each basket, but "{column}" is both "{low}" and '
                f'"{high}" in one. Name a column of the basket, such as its store or month. For '
                "a column of the items, such as their category, see `across`."
            )
    return traits
