"""Columns that describe the items, such as their category, and `across`, which names one."""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent.taxonomy import Nodes
from sqlmine.inputs.baskets import Baskets

_LEAST_AGREEMENT = 0.75  # Products are misfiled and moved, but not this often.


def node_classes(work: Workspace, baskets: Baskets, nodes: Nodes, title: str, column: Sql) -> Table:
    """node and classes. `column` holds the source's values, for where the taxonomy has none."""
    items: Name | Sql | None = nodes.level(title)
    if items is None:
        counts = baskets.site.tally(
            work, "frequent/across.line_counts", lines=baskets.carried, column=column
        )
        items = work.table("frequent/across.commonest", counts=counts)
        agreement = work.value("frequent/across.agreement", commonest=items)
        if agreement is None and baskets.lines.row_count:
            where = "the taxonomy or the source" if nodes.parents else "the source"
            raise InputError(f'`across` finds no values of "{title}" in {where}. Check its name.')
        if agreement and agreement < _LEAST_AGREEMENT:
            raise InputError(
                f'`across` needs a column of the items, such as their category, but "{title}" '
                f"varies within an item: {1 - agreement:.0%} of the lines differ from their item's "
                "usual value. For a column of the baskets, such as the store, see `by`."
            )
    return work.table("frequent/across.classes", items=items, parents=nodes.parents)


def item_columns(work: Workspace, baskets: Baskets, width: int, key_count: int) -> list[int]:
    """The places of the `by` columns that describe the items, if they split any basket."""
    keys = {"keys": baskets.keys, "key_count": key_count}
    if not key_count or work.value("frequent/across.whole_baskets", **keys) == baskets.count:
        return []

    def explained(place: int) -> float:
        column = Sql(f"carried_{place}")
        counts = subquery("frequent/across.line_counts", lines=baskets.carried, column=column)
        return work.value("frequent/across.explained", counts=counts) or 0

    return [place for place in range(1, width + 1) if explained(place) >= _LEAST_AGREEMENT]
