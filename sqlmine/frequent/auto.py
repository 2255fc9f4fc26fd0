"""Choosing the miner by estimated time and memory.

FP-growth is the faster once it is loaded, but loading it costs more than a small job does. So a
fresh process starts in SQL, and hands over before the level that would make SQL the dearer.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from sqlmine.engine.quoting import Held
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import apriori, fpgrowth
from sqlmine.frequent.model import LEAST_SHARE, Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

Miner = Callable[[Workspace, Baskets, Goal, MiningOptions], Itemsets]
_SQL_BYTES_PER_LINE = 400
_LINES_PER_FREQUENT = 6  # With this many, SQL is the slower even if few items are frequent.
_SQL_SECONDS_PER_LINE = 900e-9  # A whole job, on most data.
_BASELINE_SECONDS_PER_LINE = 3000e-9  # What the rules' baseline adds to that.


def named(algorithm: str) -> Miner:
    """Each choice of `algorithm` is a module here, with a function `mine`."""
    miner: Miner = import_module(f"sqlmine.frequent.{algorithm}").mine
    return miner


def held_lines(work: Workspace, options: MiningOptions) -> range:
    """The numbers of lines that are sure to go to FP-growth, and leave room to wait in memory."""
    if options.algorithm not in ("auto", "fpgrowth"):
        return range(0)
    is_sure = options.algorithm == "fpgrowth" or fpgrowth.is_loaded()
    fewest = 1 if is_sure else _most_lines_for_sql(work, options) * _LINES_PER_FREQUENT
    return range(fewest, fpgrowth.lines_that_fit(work) * 2 // 3)


def mine(
    work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions
) -> tuple[Itemsets, str, str]:
    """The itemsets, the miner that found them, and why it did."""
    asked = options.algorithm if options.verify else "auto"  # If not, these are a sample already.
    if (
        asked in ("auto", "fpgrowth")
        and (chunks := fpgrowth.chunks_needed(work, baskets, goal)) > 1
    ):
        return _past_memory(work, baskets, goal, options, chunks)
    if asked != "auto":
        return named(asked)(work, baskets, goal, options), asked, "It was asked for."
    if fpgrowth.is_loaded():
        reason = "Its compiled code was loaded already, and the baskets fit in memory."
        return fpgrowth.mine(work, baskets, goal, options), "fpgrowth", reason
    is_held = isinstance(baskets.lines, Held)
    if is_held or fpgrowth.times_over(work, baskets, goal, _most_lines_for_sql(work, options)) > 1:
        reason = "The baskets fit in memory as a tree, and are too many for SQL to be quicker."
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


def _most_lines_for_sql(work: Workspace, options: MiningOptions) -> int:
    in_memory = max(work.budget.memory, 10**7) // _SQL_BYTES_PER_LINE
    per_line = _SQL_SECONDS_PER_LINE + options.has_baseline * _BASELINE_SECONDS_PER_LINE
    return min(in_memory, int(fpgrowth.start_up_seconds() / per_line))


def _past_memory(
    work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions, chunks: int
) -> tuple[Itemsets, str, str]:
    """SON reads the baskets the fewest times, but needs a threshold that can be shared out."""
    reason = f"The baskets are {chunks:,} times what fits in {work.budget.spare / 1e6:,.0f} MB"
    suits_son = goal.keep == "all" and (goal.top or goal.min_count >= chunks * LEAST_SHARE)
    if options.algorithm == "fpgrowth" or not suits_son:
        with suppress(fpgrowth.TooCommon):
            itemsets = fpgrowth.mine(work, baskets, goal, options)
            return itemsets, "fpgrowth", f"{reason}, so it took a run of items at a time."
    itemsets = named("son")(work, baskets, goal, replace(options, chunks=chunks))
    return itemsets, "son", f"{reason}, so it took a chunk of them at a time."
