"""NAME_items, NAME_itemsets and NAME_segments."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.mine import Mined

# The columns that need nothing but an itemset's own items and count.
PLAIN_COLUMNS = frozenset({"items", "size", "count", "support"})


@dataclass(frozen=True)
class Dictionary:
    """What is known of each item, by code."""

    rows: Table  # See frequent/dictionary.sql.
    lists: Table  # One row, with each of those columns as a list: the quickest look-up by code.
    absent_after: int | None = None  # A code above this stands for an item's absence.


def dictionary(work: Workspace, mined: Mined, columns: Collection[str] | None = None) -> Dictionary:
    """Given an itemset's `columns`, whatever those do not need is left NULL."""
    rows = work.table(
        "frequent/dictionary",
        vocabulary=mined.vocabulary,
        singles=(columns is None or not PLAIN_COLUMNS.issuperset(columns)) and mined.singles,
        baskets=mined.population.baskets,
        segments=mined.population.segments,
    )
    return listed(work, rows)


def listed(work: Workspace, rows: Table, absent_after: int | None = None) -> Dictionary:
    return Dictionary(rows, work.table("frequent/dictionary_lists", rows=rows), absent_after)


def described(
    itemsets: Name | Sql, items: Dictionary, *, marked: bool, numbered: bool = False
) -> Sql:
    """The itemsets, with all that the dictionary says of each. Unread columns cost nothing."""
    return subquery(
        "frequent/describe",
        itemsets=itemsets,
        dictionary=items.lists,
        absent_after=items.absent_after,
        marked=marked,
        numbered=numbered,
    )


def undescribed(mined: Mined) -> Sql:
    """Itemsets that came with their own items, which is all that `PLAIN_COLUMNS` need."""
    basket_count = mined.population.baskets.count
    return subquery("frequent/decoded", itemsets=mined.itemsets.relation, basket_count=basket_count)


def items_output(items: Dictionary, added: dict[str, str]) -> Output:
    query = subquery("frequent/items_table", dictionary=items.rows)
    return Output("items", query, declared("items")["columns"] | added)


def itemsets_output(
    itemsets: Name | Sql, min_size: int | None, columns: dict[str, str], *, plain: bool = False
) -> Output:
    query = subquery("frequent/itemsets_table", itemsets=itemsets, plain=plain, min_size=min_size)
    return Output("itemsets", query, columns)


def segments_outputs(mined: Mined) -> list[Output]:
    segments = mined.population.segments
    if not segments:
        return []
    query = subquery(
        "frequent/segments_table", segments=segments.table, thresholds=mined.thresholds
    )
    return [Output("segments", query, declared("segments")["columns"])]
