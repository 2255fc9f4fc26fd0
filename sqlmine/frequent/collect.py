"""From sets that a miner has counted to the itemsets that its goal asks for."""

from dataclasses import replace

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.thresholds import Histogram, TopK


def collect(work: Workspace, counted: Name | Sql, goal: Goal) -> Itemsets:
    """`counted` has `ranks`, a list in any order, and `count`, for at least every frequent set.

    This applies the goal's thresholds, `top`, `keep` and `max_size`. For closed or maximal sets,
    `counted` must go past `max_size`, but may leave out any set that is not closed.
    """
    collector = TopK(goal.min_counts, goal.top)
    sets = subquery("frequent/collect.coded", counted=counted, vocabulary=goal.vocabulary)
    if goal.top:
        collector.add(histogram(work, sets, goal.vocabulary))
    sets = _frequent(sets, goal.vocabulary, collector.min_counts)
    if goal.keep == "all":
        table = work.table("frequent/collect.up_to", itemsets=sets, max_size=goal.max_size)
    else:
        table = condense(work, sets, goal)
    sizes = sizes_of(work, table)
    levels = [Level(size, number) for size, number in sizes.items()]
    return Itemsets(table, sizes, collector.min_counts, levels)


def condense(work: Workspace, itemsets: Name | Sql, goal: Goal) -> Table:
    """The closed or maximal ones among some itemsets that have `keys`: see cover.py.

    The itemsets are taken as baskets: one that only a single basket holds has no superset.
    """
    work.observer.stage(f"Keeping the {goal.keep} itemsets")
    sets = work.table(
        "frequent/collect.as_baskets",
        sets=itemsets,
        closed=goal.keep == "closed",
        vocabulary=goal.vocabulary,
    )
    words = cover.bitmaps(work, subquery("frequent/collect.lines", sets=sets))
    kept = work.table(
        "frequent/collect.without_supersets",
        sets=sets,
        counts=cover.counts(sets, words),
        max_size=goal.max_size,
    )
    work.release(sets, words)
    return kept


def above(work: Workspace, found: Itemsets, vocabulary: Table, min_counts: list[int]) -> Itemsets:
    """What is left of some itemsets at these thresholds, which are no lower than their own."""
    if min_counts == found.min_counts:
        return found
    table = work.materialise(_frequent(found.relation, vocabulary, min_counts))
    return replace(found, relation=table, sizes=sizes_of(work, table), min_counts=min_counts)


def histogram(
    work: Workspace, itemsets: Name | Sql, vocabulary: Table, min_size: int = 2
) -> Histogram:
    return work.run(
        "frequent/collect.histogram", itemsets=itemsets, vocabulary=vocabulary, min_size=min_size
    )


def sizes_of(work: Workspace, itemsets: Name | Sql) -> dict[int, int]:
    return dict(work.run("frequent/collect.sizes", itemsets=itemsets))


def _frequent(itemsets: Name | Sql, vocabulary: Table, min_counts: list[int]) -> Sql:
    return subquery(
        "frequent/collect.frequent", itemsets=itemsets, vocabulary=vocabulary, min_counts=min_counts
    )
