"""A set's cover is the baskets that hold it. This finds the covers of any given sets, in SQL.

A set is a row with an `id` and `keys`, the rarest first. A key is an item's rank, or any other
whole number that lines can be given.
"""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace


def bitmaps(work: Workspace, lines: Name | Sql) -> Table:
    """Lines of basket and key, as key, word and bits: basket b is bit b % 64 of word b // 64."""
    return work.table("frequent/cover.bitmaps", lines=lines)


def keyed_lines(lines: Name | Sql, vocabulary: Table) -> Sql:
    """The lines of the items that may be frequent, with their ranks as keys."""
    return subquery("frequent/cover.keyed_lines", lines=lines, vocabulary=vocabulary)


def item_bitmaps(work: Workspace, lines: Name | Sql, vocabulary: Table) -> Table:
    return bitmaps(work, keyed_lines(lines, vocabulary))


def keyed(work: Workspace, itemsets: Name | Sql, vocabulary: Table) -> Table:
    """Rows with `codes`, given an `id`, and their items' ranks as `keys`."""
    return work.table("frequent/cover.keyed_sets", itemsets=itemsets, vocabulary=vocabulary)


def covers(sets: Name | Sql, words: Name | Sql) -> Sql:
    """id, word and bits, given the `bitmaps` of the keys."""
    return subquery("frequent/covers", sets=sets, words=words)


def counts(sets: Name | Sql, words: Table) -> Sql:
    """id and count, where that is not 0."""
    return subquery("frequent/cover.counts", covers=covers(sets, words))
