"""Which baskets hold each of some given sets: the one step that counts a set without mining it."""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace


def bitmaps(work: Workspace, lines: Name | Sql) -> Table:
    """Lines of basket and key, as key, word and bits: basket b is bit b % 64 of word b // 64."""
    return work.table("frequent/words", lines=lines)


def item_bitmaps(work: Workspace, lines: Name | Sql, vocabulary: Table) -> Table:
    """The same for the items that may be frequent, keyed by rank."""
    return bitmaps(work, subquery("frequent/keyed_lines", lines=lines, vocabulary=vocabulary))


def keyed(work: Workspace, itemsets: Name | Sql, vocabulary: Table) -> Table:
    """Rows with `codes`, given an `id` and `keys` to match `item_bitmaps`."""
    return work.table("frequent/keyed_sets", itemsets=itemsets, vocabulary=vocabulary)


def covers(sets: Name | Sql, words: Name) -> Sql:
    """For sets of id and keys: id, word and bits."""
    return subquery("frequent/holders", sets=sets, words=words)


def counts(sets: Name | Sql, words: Table) -> Sql:
    """For sets of id and keys: id and count, where that is not 0."""
    return subquery("frequent/holder_counts", holders=covers(sets, words))
