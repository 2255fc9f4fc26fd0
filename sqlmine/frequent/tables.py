"""NAME_items and NAME_itemsets."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.model import Itemsets
from sqlmine.inputs.baskets import Baskets

# The columns that need nothing but an itemset's own items and count.
PLAIN_COLUMNS = frozenset({"items", "size", "count", "support"})
COUNTED_COLUMNS = frozenset({"all_confidence", "support_ratio"})


@dataclass(frozen=True)
class Dictionary:
    """What is known of each item, by code."""

    rows: Table  # code, item, label, fingerprint, count.
    lists: Table  # One row, with each of those columns as a list: the quickest look-up by code.


def dictionary(
    work: Workspace, baskets: Baskets, itemsets: Itemsets, *, counts: bool, names: bool
) -> Dictionary:
    """Items' counts, and their labels and fingerprints, are left NULL unless asked for."""
    rows = work.table(
        "frequent/dictionary",
        vocabulary=itemsets.vocabulary,
        itemsets=counts and itemsets.relation,
        names=names,
        labels=baskets.labels,
        item_type=baskets.item_type,
    )
    return Dictionary(rows, work.table("frequent/dictionary_lists", rows=rows))


def described(itemsets: Itemsets, items: Dictionary) -> Sql:
    """The itemsets, with all that the dictionary says of each. Unread columns cost nothing."""
    return subquery("frequent/describe", itemsets=itemsets.relation, dictionary=items.lists)


def described_for(
    work: Workspace, baskets: Baskets, itemsets: Itemsets, columns: Collection[str]
) -> Name | Sql:
    """The same, with a dictionary that holds only what these columns need."""
    if itemsets.decoded:
        return itemsets.relation
    counts = not COUNTED_COLUMNS.isdisjoint(columns)
    names = "label" in columns or "itemset_id" in columns
    return described(itemsets, dictionary(work, baskets, itemsets, counts=counts, names=names))


def items_output(baskets: Baskets, items: Dictionary) -> Output:
    query = subquery("frequent/items_table", dictionary=items.rows, basket_count=baskets.count)
    return Output("items", query, declared("items")["columns"])


def itemsets_output(
    baskets: Baskets, itemsets: Name | Sql, min_size: int | None, columns: dict[str, str]
) -> Output:
    query = subquery(
        "frequent/itemsets_table",
        itemsets=itemsets,
        plain=PLAIN_COLUMNS.issuperset(columns),
        basket_count=baskets.count,
        min_size=min_size,
    )
    return Output("itemsets", query, columns)
