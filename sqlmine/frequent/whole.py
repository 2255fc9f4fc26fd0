"""Baskets that `by` has split, by a column that describes the items, such as their category.

A search for what baskets lack must still count, and compare, the whole ones.
"""

from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.frequent.across import LEAST_AGREEMENT
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions


@dataclass(frozen=True)
class Whole:
    numbers: Table  # basket, whole: the number of the whole basket that it is a part of.
    count: int
    basket_columns: list[Sql]  # Those of `by` that describe the baskets, as they are carried.

    def joined_up(self, work: Workspace, baskets: Baskets) -> Baskets:
        def renumbered(lines: Table) -> Table:
            return work.table("frequent/whole.renumbered", lines=lines, numbers=self.numbers)

        carried = baskets.carried and renumbered(baskets.carried)
        return replace(baskets, lines=renumbered(baskets.lines), carried=carried, count=self.count)


def whole_baskets(work: Workspace, baskets: Baskets, options: MiningOptions) -> Whole | None:
    """None unless the findings rest on absence, and such a column splits some basket."""
    if not (options.counts_absence and options.by and options.basket):
        return None
    keys = {"keys": baskets.reading.keys, "key_count": len(options.basket)}
    if work.value("frequent/whole.key_count", **keys) == baskets.count:
        return None
    columns = {title: Sql(f"carried_{place}") for place, title in enumerate(options.by, 1)}
    of_items = [title for title in columns if _describes_items(work, baskets, columns[title])]
    if not of_items:
        return None
    work.notes.append(
        f"{listing(of_items)} describes the items, so a segment's N also counts the baskets with "
        "none of its items."
    )
    others = [column for title, column in columns.items() if title not in of_items]
    numbers = work.table("frequent/whole.numbers", lines=baskets.carried, columns=others, **keys)
    return Whole(numbers, work.value("frequent/whole.count", numbers=numbers), others)


def _describes_items(work: Workspace, baskets: Baskets, column: Sql) -> bool:
    counts = subquery("frequent/across.line_counts", lines=baskets.carried, column=column)
    return bool((work.value("frequent/whole.explained", counts=counts) or 0) >= LEAST_AGREEMENT)
