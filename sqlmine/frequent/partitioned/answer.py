"""From a method that makes passes over chunks to the itemsets that a goal asks for."""

from collections.abc import Callable
from dataclasses import replace

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.collect import collect
from sqlmine.frequent.model import LARGEST_SIZE, Goal, HandOver, Itemsets
from sqlmine.frequent.partitioned.chunk_file import in_chunks
from sqlmine.frequent.partitioned.passes import Chunks, Passes
from sqlmine.plan import TREE_LINE_BYTES, Plan
from sqlmine.thresholds import Trial, search

Find = Callable[[Passes], Name | Sql]  # Counted sets that include every frequent one.
_MOST_TO_CONDENSE = 200_000  # Where FP-growth could search for closed sets instead.


def answer_here(work: Workspace, lines: Table, goal: Goal, plan: Plan, find: Find) -> Itemsets:
    """With the chunks in a file on this machine."""
    tried = goal
    if goal.keep != "all" and plan.fits:
        tried = replace(goal, max_found=min(_MOST_TO_CONDENSE, goal.max_found))
    try:
        lent = work.budget.lending(lines.row_count * TREE_LINE_BYTES // plan.chunks)
        with lent, in_chunks(work, lines, goal.vocabulary.row_count + 1, plan.chunks) as chunks:
            return answer(work, chunks, tried, find)
    except TooManyPatterns:
        if goal.keep == "all":
            raise
    raise HandOver(
        "fpgrowth" if plan.fits else "apriori",
        f"Too many itemsets are frequent for {plan.algorithm} to pick the {goal.keep} ones from.",
    )


def answer(work: Workspace, chunks: Chunks, goal: Goal, find: Find) -> Itemsets:
    every = goal
    if goal.keep != "all":
        every = replace(goal, max_size=LARGEST_SIZE, max_rows=goal.max_found)

    def trial(min_counts: list[int], _: int = 0) -> Trial[tuple[Name | Sql, list[Level]]]:
        passes = Passes(work, chunks, replace(every, min_counts=min_counts))
        limits = passes.limits  # If the passes raise these, the sets that made them do so show it.
        counted = find(passes)
        histogram = passes.histogram(counted, limits)
        return Trial((counted, passes.review(counted)), min_counts, histogram)

    if goal.top:  # The passes can raise a threshold, but a low one makes the first pass dear.
        guess = Passes(work, chunks, every).guess(goal.top)
        (counted, levels), min_counts = search(
            trial, goal.min_counts, goal.top, goal.max_found, guess
        )
    else:
        (counted, levels), min_counts = trial(goal.min_counts).found, goal.min_counts
    itemsets = collect(work, counted, replace(goal, min_counts=min_counts, top=None))
    if goal.keep == "all":
        levels = [replace(each, frequent=itemsets.sizes.get(each.size, 0)) for each in levels]
    return replace(itemsets, levels=work.observer.levels(levels))
