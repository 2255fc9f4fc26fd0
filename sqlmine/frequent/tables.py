"""NAME_items, NAME_itemsets and NAME_segments."""

from dataclasses import dataclass, replace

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

    rows: Table  # See `dictionary` in frequent/tables.sql.
    lists: Table  # One row, with each of those columns as a list: the quickest look-up by code.
    required: int = 0  # The flags of which a wanted itemset holds an item each.
    absent_after: int | None = None  # A code above this stands for an item's absence.


def dictionary(work: Workspace, mined: Mined) -> Dictionary:
    rows = work.table(
        "frequent/tables.dictionary",
        vocabulary=mined.population.vocabulary,
        singles=mined.item_counts,
        baskets=mined.population.baskets,
        segments=mined.population.segments,
    )
    return replace(listed(work, rows), required=int(mined.population.required))


def listed(work: Workspace, rows: Table, absent_after: int | None = None) -> Dictionary:
    return Dictionary(
        rows, work.table("frequent/tables.dictionary_lists", rows=rows), 0, absent_after
    )


def described(
    itemsets: Name | Sql, items: Dictionary, *, marked: bool = False, numbered: bool = False
) -> Sql:
    """The itemsets, with all that the dictionary says of each. Unread columns cost nothing.

    If `marked`, they say themselves which of them are wanted.
    """
    return subquery(
        "frequent/describe",
        itemsets=itemsets,
        dictionary=items.lists,
        absent_after=items.absent_after,
        marked=marked,
        required=items.required,
        numbered=numbered,
    )


def undescribed(mined: Mined) -> Sql:
    """Itemsets whose items are their codes, with all that `PLAIN_COLUMNS` need."""
    return subquery(
        "frequent/tables.undescribed",
        itemsets=mined.itemsets.relation,
        baskets=mined.population.baskets,
    )


def items_output(items: Dictionary, added: dict[str, str]) -> Output:
    query = subquery("frequent/tables.items", dictionary=items.rows)
    return Output("items", query, declared("items")["columns"] | added)


def itemsets_output(
    itemsets: Name | Sql, min_size: int | None, columns: dict[str, str], *, plain: bool = False
) -> Output:
    query = subquery("frequent/tables.itemsets", itemsets=itemsets, plain=plain, min_size=min_size)
    return Output("itemsets", query, columns)


def segments_outputs(mined: Mined) -> list[Output]:
    segments = mined.population.segments
    if not segments:
        return []
    query = subquery(
        "frequent/tables.segments", segments=segments.table, thresholds=mined.itemsets.min_counts
    )
    return [Output("segments", query, declared("segments")["columns"])]
