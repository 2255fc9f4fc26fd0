"""SON: a frequent itemset is frequent in at least one chunk, so mine each, then count the union."""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.frequent.partitioned.answer import answer_here
from sqlmine.frequent.partitioned.passes import Passes, union
from sqlmine.plan import Plan


def mine(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> Itemsets:
    return answer_here(work, lines, goal, plan, find)


def find(passes: Passes) -> Name | Sql:
    try:
        return _unite(passes, passes.goal.max_size)
    except TooManyPatterns:
        # At a small share of the threshold, every subset of a wide basket can look frequent.
        passes.refuse_explosion()
        return passes.complete(pairs(passes))


def pairs(passes: Passes, rarest: range | None = None) -> Name | Sql:
    """SON for the items and pairs, which spares the other methods from listing every pair."""
    rarest = rarest or passes.ranks
    try:
        return _unite(passes, min(2, passes.goal.max_size), rarest)
    except TooManyPatterns:  # One item's pairs always fit.
        half = len(rarest) // 2
    united = union(pairs(passes, rarest[:half]), pairs(passes, rarest[half:]))
    passes.review(united)
    return united


def _unite(passes: Passes, max_size: int, rarest: range | None = None) -> Sql:
    found = passes.mine(max_size, rarest=rarest)
    united = passes.work.table(
        "frequent/son.united",
        found=found,
        limits=passes.limits,
        chunks=passes.chunks.number,
        passes=passes.made,
    )
    passes.work.release(found)
    recounted = passes.count(subquery("frequent/son.unsettled", united=united))
    return union(subquery("frequent/son.settled", united=united), recounted)
