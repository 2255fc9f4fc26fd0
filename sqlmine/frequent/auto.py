"""Choosing the miner by estimated time and memory.

FP-growth is the faster once it is loaded, but loading it costs more than a small job does. So a
fresh process starts in SQL, and hands over before the level that would make SQL the dearer.
"""

from dataclasses import replace

from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import apriori, fpgrowth
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions


def mine(
    work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions
) -> tuple[Itemsets, str, str]:
    """The itemsets, the miner that found them, and why it did."""
    needed = fpgrowth.estimated_bytes(baskets)
    if needed > work.memory_limit or not fpgrowth.can_index(baskets):
        reason = (
            f"FP-growth would need about {needed / 1e6:,.0f} MB of the "
            f"{work.memory_limit / 1e6:,.0f} MB allowed, and SQL can spill to disk."
        )
        return apriori.mine(work, baskets, goal, options), "apriori", reason
    if fpgrowth.is_loaded():
        reason = "Its compiled code was loaded already, and the baskets fit in memory."
        return fpgrowth.mine(work, baskets, goal, options), "fpgrowth", reason
    budget = fpgrowth.estimated_seconds(baskets)
    try:
        itemsets = apriori.mine(work, baskets, goal, options, budget)
    except apriori.OverBudget as over:
        reason = (
            f"Apriori handed over before level {over.size}: the rest was estimated at "
            f"{over.seconds:.1f} s in SQL, and at {budget:.1f} s by FP-growth, start-up included."
        )
        work.levels.clear()
        goal = replace(goal, min_count=over.min_count)
        return fpgrowth.mine(work, baskets, goal, options), "fpgrowth", reason
    reason = f"SQL was estimated to beat FP-growth's {budget:.1f} s, start-up included."
    return itemsets, "apriori", reason
