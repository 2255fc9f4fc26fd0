"""SON: a frequent itemset is frequent in at least one chunk, so mine each, then count the union."""

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.chunked import local
from sqlmine.frequent.chunked.answer import answer
from sqlmine.frequent.chunked.border import complete, refuse_explosion
from sqlmine.frequent.chunked.passes import Chunks, Passes
from sqlmine.frequent.model import LEAST_SHARE, Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions


def mine(work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions) -> Itemsets:
    return local.run(find, chunks_wanted(goal, options), work, baskets, goal, options)


def mine_chunks(work: Workspace, chunks: Chunks, goal: Goal) -> Itemsets:
    """For baskets that are dealt into chunks elsewhere."""
    return answer(work, chunks, goal, find)


def find(passes: Passes) -> Name | Sql:
    try:
        return _unite(passes, passes.goal.max_size)
    except TooManyPatterns:
        # At a small share of the threshold, every subset of a wide basket can look frequent.
        refuse_explosion(passes)
        return complete(passes, pairs(passes))


def chunks_wanted(goal: Goal, options: MiningOptions) -> int:
    """Where memory leaves a choice: a few, if each can have a threshold that means something."""
    return options.chunks or (4 if goal.top else min(max(goal.min_count // LEAST_SHARE, 1), 4))


def pairs(passes: Passes, rarest: range | None = None) -> Name | Sql:
    """SON for the items and pairs, which spares the other methods from listing every pair."""
    rarest = rarest or range(passes.slots)
    try:
        return _unite(passes, min(2, passes.goal.max_size), rarest)
    except TooManyPatterns:  # One item's pairs always fit.
        half = len(rarest) // 2
        parts = [pairs(passes, rarest[:half]), pairs(passes, rarest[half:])]
    united = passes.query("union", parts=parts)
    passes.check(united)
    return united


def _unite(passes: Passes, max_size: int, rarest: range | None = None) -> Sql:
    found = passes.mine(max_size, rarest=rarest)
    united = passes.step("unite", found=found)
    passes.work.release(found)
    recounted = passes.count(passes.query("unsettled", united=united, unsettled=True))
    settled = passes.query("unsettled", united=united, unsettled=False)
    return passes.query("union", parts=[settled, recounted])
