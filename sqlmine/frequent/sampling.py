"""Toivonen's method: mine a sample, then count its sets and their border in all the baskets."""

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import son
from sqlmine.frequent.chunked import local
from sqlmine.frequent.chunked.border import border, complete, refuse_explosion
from sqlmine.frequent.chunked.passes import Passes
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions


def mine(work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions) -> Itemsets:
    # The sample is one chunk: from a half to a twentieth, as the threshold allows.
    usual = 10 if goal.top else min(max(goal.min_count // 50, 2), 20)
    wanted = round(1 / options.sample) if options.sample else usual
    return local.run(find, wanted, work, baskets, goal, options)


def find(passes: Passes) -> Name | Sql:
    try:
        sampled = passes.mine(passes.goal.max_size, only=0)
    except TooManyPatterns:
        refuse_explosion(passes)
        return complete(passes, son.pairs(passes))
    pairs = son.pairs(passes)
    likely = passes.step("likely", sampled=sampled, pairs=passes.frequent(pairs))
    candidates = passes.query("beyond_pairs", likely=likely, border=border(passes, likely, likely))
    return complete(passes, passes.query("union", parts=[pairs, passes.count(candidates)]))
