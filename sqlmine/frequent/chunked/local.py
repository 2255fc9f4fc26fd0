"""Running a method on the baskets of a table."""

import math
from dataclasses import replace

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import apriori, fpgrowth
from sqlmine.frequent.chunked.answer import answer
from sqlmine.frequent.chunked.dealt import deal
from sqlmine.frequent.chunked.passes import Method
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

_MOST_TO_CONDENSE = 200_000  # Where FP-growth could do it instead.


def run(
    method: Method,
    wanted: int,
    work: Workspace,
    baskets: Baskets,
    goal: Goal,
    options: MiningOptions,
) -> Itemsets:
    """On `wanted` chunks, or on more if memory needs that."""
    needed = fpgrowth.chunks_needed(work, baskets, goal)
    number = max(needed, min(wanted, baskets.count))
    tried = goal
    if goal.keep != "all" and needed == 1:
        tried = replace(goal, max_found=min(_MOST_TO_CONDENSE, goal.max_found))
    try:
        size = math.ceil(fpgrowth.estimated_bytes(baskets) / number)
        with work.budget.lending(size), deal(work, baskets, goal, number) as chunks:
            return answer(work, chunks, tried, method)
    except TooManyPatterns:
        if goal.keep == "all":
            raise
    work.levels.clear()
    other, mine = ("FP-growth", fpgrowth.mine) if needed == 1 else ("Apriori", apriori.mine)
    work.notes.append(
        f"Too many itemsets are frequent to pick the {goal.keep} ones from, so {other} searched "
        "for those directly."
    )
    return mine(work, baskets, goal, options)
