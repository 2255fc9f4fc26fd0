"""`value` and `customer`: totals over the baskets that hold each pattern."""

from collections.abc import Collection, Iterator

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import declarations, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.population import Population, carried
from sqlmine.frequent.tables import Dictionary
from sqlmine.options.mining import MiningOptions

_LINE_BYTES = 1000  # What a line takes in the hash tables of one statement, with room to spare.


def total_columns(options: MiningOptions) -> dict[str, str]:
    """The columns that `value` and `customer` add, with their comments."""
    added = declarations("frequent/totals")
    return {k: v for option in added if carried(options, option) for k, v in added[option].items()}


def reads_totals(options: MiningOptions, columns: Collection[str]) -> bool:
    return not {*total_columns(options), "excess_value"}.isdisjoint(columns)


def totals(
    work: Workspace,
    population: Population,
    itemsets: Name | Sql,
    items: Dictionary,
    options: MiningOptions,
) -> Table:
    """For described itemsets, and each item: itemset_id, and the columns of `total_columns`."""
    work.observer.stage("Adding up each pattern's baskets")
    value, customer = carried(options, "value"), carried(options, "customer")
    shown = subquery("frequent/totals.wanted", itemsets=itemsets, items=items.rows)
    sets = cover.keyed(work, shown, population.vocabulary)
    values, visits = [], []
    for lines, carried_lines in _parts(work, population):
        item_lines = work.table(
            "frequent/totals.item_lines", lines=lines, vocabulary=population.vocabulary, value=value
        )
        words = cover.bitmaps(work, item_lines)
        bits = work.materialise(cover.covers(sets, words))
        held = work.table("frequent/totals.baskets", covers=bits, sets=sets, item_lines=item_lines)
        of_part = {"baskets": held, "carried": carried_lines}
        if value:
            own = {"sets": sets, "item_lines": item_lines, "value": value}
            values.append(work.table("frequent/totals.values", **own, **of_part))
        if customer:
            visits.append(work.table("frequent/totals.visits", customer=customer, **of_part))
        work.release(item_lines, words, bits, held)
    customers = visits and work.table(  # A customer may be in several parts.
        "frequent/totals.customers", visits=subquery("engine/tables.union", relations=visits)
    )
    summed = work.table(
        "frequent/totals.summed",
        sets=sets,
        values=values and subquery("engine/tables.union", relations=values),
        customers=customers,
    )
    work.release(*values, *visits, customers or None)
    return summed


def _parts(work: Workspace, population: Population) -> Iterator[list[Name | Sql | None]]:
    """The items' lines and the carried ones, for as many baskets at a time as memory can join."""
    baskets = population.baskets
    line_count = max(each.row_count for each in (baskets.lines, baskets.carried) if each)
    parts = min(line_count * _LINE_BYTES // work.budget.memory, baskets.count // 64) + 1
    sources: list[Name | Sql | None] = [population.valued_lines or baskets.lines, baskets.carried]
    if parts == 1:
        yield sources
        return
    tables = [work.table("frequent/totals.in_parts", lines=each, parts=parts) for each in sources]
    for part in range(parts):
        yield [subquery("frequent/totals.part", lines=each, part=part) for each in tables]
    work.release(*tables)
