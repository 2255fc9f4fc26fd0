"""Attributes that say the same thing twice, so that a pattern between them is no finding."""

from fractions import Fraction

from sqlmine.association.itemsets import NumberedItemsets
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.frequent.population import Population

# One attribute all but determines another if knowing it leaves this share of the wrong guesses.
_ERRORS_LEFT = Fraction(1, 20)


def tied_attributes(
    work: Workspace, population: Population, sets: NumberedItemsets
) -> Table | None:
    """One row, with `ties_of`: for each code, a list of numbers.

    Two items share a number if they are values of one attribute, or of two tied ones.
    """
    baskets = population.baskets
    if baskets.reading.shape != "attributes":
        return None
    columns = list(baskets.reading.resolved["kinds"])
    attributes = work.table("association/ties.attributes", items=baskets.items, columns=columns)
    values = {"attributes": attributes, "dictionary": sets.dictionary.rows}
    suspects = subquery("association/ties.suspects", sets=sets.table, **values)
    tied = work.table(
        "association/ties.tied",
        suspects=suspects,
        attributes=attributes,
        lines=baskets.lines,
        errors_left=_ERRORS_LEFT,
    )
    if tied.row_count:
        pairs = sorted(work.run("engine/tables.select", relation=tied))
        named = listing(f"{columns[low - 1]} and {columns[high - 1]}" for low, high in pairs)
        work.notes.append(f"Not shown together, as one all but determines the other: {named}.")
    return work.table("association/ties.by_code", tied=tied, **values)
