"""`across`: a pattern's items must all differ in their class, such as their category."""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean
from sqlmine.frequent.taxonomy import Nodes
from sqlmine.inputs.baskets import Baskets

LEAST_AGREEMENT = 0.75  # Products are misfiled and moved, but not this often.


def node_classes(work: Workspace, baskets: Baskets, nodes: Nodes, title: str, column: Sql) -> Table:
    """node and classes. `column` holds the source's values, for where the taxonomy has none."""
    items: Name | Sql | None = nodes.level(title)
    if items is None:
        counts = baskets.executor.tally(
            work, "frequent/across.line_counts", lines=baskets.carried, column=column
        )
        items = work.table("frequent/across.commonest", counts=counts)
        agreement = work.value("frequent/across.agreement", commonest=items)
        if agreement is None and baskets.lines.row_count:
            where = "the taxonomy or the source" if nodes.parents else "the source"
            raise InputError(
                f'`across` finds no values of "{title}" in {where}. Check its name'
                + ("." if nodes.parents else ", or give the `taxonomy` that has that column.")
                + did_you_mean(title, nodes.levels)
            )
        if agreement and agreement < LEAST_AGREEMENT:
            raise InputError(
                f'`across` needs a column of the items, such as their category, but "{title}" '
                f"varies within an item: {1 - agreement:.0%} of the lines differ from their item's "
                "usual value. For a column of the baskets, such as the store, see `by`."
            )
    return work.table("frequent/across.classes", items=items, parents=nodes.parents)
