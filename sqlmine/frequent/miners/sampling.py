"""Toivonen's method: mine a sample, then count its sets and their border in all the baskets."""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.miners import son
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.frequent.partitioned.answer import answer_here
from sqlmine.frequent.partitioned.passes import Passes
from sqlmine.plan import Plan


def mine(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> Itemsets:
    return answer_here(work, lines, goal, plan, find)


def find(passes: Passes) -> Name | Sql:
    try:
        sampled = passes.mine(passes.goal.max_size, only=0)  # The sample is one chunk.
    except TooManyPatterns:
        passes.refuse_explosion()
        return passes.complete(son.pairs(passes))
    pairs = son.pairs(passes)
    likely = passes.work.table(
        "frequent/sampling.likely", pairs=passes.frequent(pairs), sampled=sampled
    )
    border = passes.border(likely, known=likely)
    candidates = subquery("frequent/sampling.candidates", likely=likely, border=border)
    return passes.complete(pairs, passes.count(candidates))
