"""Numbering the frequent itemsets, so that rules can name their sides."""

from collections.abc import Collection

from sqlmine.association.forming import bytes_to_hold
from sqlmine.association.model import Sets
from sqlmine.association.tables import side_columns
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import tables
from sqlmine.frequent.mine import Mined


def store_sets(
    work: Workspace,
    mined: Mined,
    described: Sql,
    items: tables.Dictionary,
    columns: Collection[str],
) -> Sets:
    """The itemsets, with what these columns of a rule need."""
    itemsets = mined.itemsets
    is_small = 0 < bytes_to_hold(work, itemsets.sizes) < work.budget.spare // 2
    if (
        mined.plan.algorithm == "fpgrowth"
        and is_small
        and "fingerprint" not in side_columns(columns)
    ):
        # They are in memory, and only the statement that writes the rules will describe them.
        numbered = _numbered(work, itemsets.relation)
        table = tables.described(numbered, items, numbered=True)
    else:
        table = stored(work, described, columns)
    return Sets(table, items, itemsets.sizes, mined.population.baskets.count)


def stored(work: Workspace, described: Sql, columns: Collection[str]) -> Sql:
    table = work.table("association/stored_sets", itemsets=described, sides=side_columns(columns))
    first = work.value("association/first_row", stored=table) if work.in_transaction else 0
    return subquery("association/sets", stored=table, first=first)


def _numbered(work: Workspace, itemsets: Name | Sql) -> Name:
    import numpy as np

    from sqlmine.engine.arrays import to_arrow

    table = work.arrow("engine/tables.select", relation=itemsets)
    return work.register(table.append_column("id", to_arrow(np.arange(len(table), dtype="i4"))))
