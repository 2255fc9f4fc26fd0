"""Closed and maximal itemsets, out of any family of itemsets that includes them.

The itemsets are taken as baskets: one that only a single basket holds has no superset.
"""

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.model import Goal, Itemsets


def condense(work: Workspace, itemsets: Itemsets, goal: Goal) -> Itemsets:
    work.observer.stage(f"Keeping the {goal.keep} itemsets")
    sets = work.table(
        "frequent/as_baskets",
        sets=cover.keyed(work, itemsets.relation, goal.vocabulary),
        closed=goal.keep == "closed",
        vocabulary=goal.vocabulary,
    )
    words = cover.bitmaps(work, subquery("frequent/set_lines", sets=sets))
    kept = work.table(
        "frequent/without_supersets",
        sets=sets,
        counts=cover.counts(sets, words),
        max_size=goal.max_size,
    )
    work.release(sets, words)
    return Itemsets(kept, sizes_of(work, kept), itemsets.min_count)


def sizes_of(work: Workspace, itemsets: Name | Sql, *, wanted: bool = False) -> dict[int, int]:
    return dict(work.run("frequent/sizes", itemsets=itemsets, wanted=wanted))
