"""Category levels: an item's ancestors are items too, named column=value."""

from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.source import open_look_up
from sqlmine.inputs.table import is_number
from sqlmine.options.mining import TaxonomyOptions


@dataclass(frozen=True)
class Nodes:
    """The items, and any ancestors. An item's node is its rank."""

    relation: Name | Sql  # node, item, text, label.
    item_type: str
    parents: Table | None = None  # rank, node: each item's own node, and its ancestors'.
    overlaps: Table | None = None  # node, other: the pairs that share a product.
    links: Table | None = None  # rank, ancestor.
    levels: tuple[str, ...] = ()

    def level(self, title: str) -> Sql | None:
        """rank and class: each item's category in this column of the taxonomy, if it has one."""
        for level in self.levels:
            if level.strip().lower() == title.strip().lower():
                return subquery("frequent/across.in_taxonomy", links=self.links, level=level)
        return None


def own_nodes(baskets: Baskets) -> Nodes:
    relation = subquery(
        "frequent/taxonomy.own_nodes",
        items=baskets.items,
        labels=baskets.labels,
        item_type=baskets.item_type,
    )
    return Nodes(relation, baskets.item_type)


def with_ancestors(work: Workspace, baskets: Baskets, options: TaxonomyOptions) -> Nodes:
    source = open_look_up(work, options.taxonomy, options, items=(baskets.items, baskets.item_type))
    item, *levels = source.types
    if not levels:
        raise InputError(
            f"`taxonomy` needs the item in its first column and its categories in the others, "
            f"but {source.title} has one column."
        )
    own = own_nodes(baskets).relation
    with work.blame(f"Cannot read {source.title}."):
        links = work.table(
            "frequent/taxonomy.links",
            source=source.relation,
            item=name(item),
            item_type=source.types[item],
            as_number=is_number(baskets.item_type),
            levels=levels,
            own=own,
        )
    nodes = work.table(
        "frequent/taxonomy.nodes", own=own, links=links, after=baskets.items.row_count
    )
    parents = work.table("frequent/taxonomy.parents", own=own, links=links, nodes=nodes)
    orphans, example = work.row("frequent/taxonomy.orphans", own=own, links=links)
    if orphans:
        lacking = counted(orphans, "item")
        work.notes.append(f'`taxonomy` has no category for {lacking}, such as "{example}".')
    overlaps = work.table("frequent/taxonomy.overlaps", parents=parents)
    return Nodes(nodes, "VARCHAR", parents, overlaps, links, tuple(levels))
