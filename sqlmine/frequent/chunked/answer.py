"""From a method that finds the sets at one threshold to the `Itemsets` that a goal asks for."""

from dataclasses import replace

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.chunked.passes import Chunks, Method, Passes
from sqlmine.frequent.condense import condense
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.frequent.top import trial_limit


def answer(work: Workspace, chunks: Chunks, goal: Goal, method: Method) -> Itemsets:
    every = goal
    if goal.keep != "all":
        every = replace(goal, max_size=LARGEST_SIZE, max_rows=goal.max_found)
    passes = Passes(work, chunks, every)
    passes, counted = _under_top(passes, method, goal.top) if goal.top else (passes, method(passes))
    rows = work.run("frequent/chunked/levels", counted=counted, limits=passes.limits)
    sizes = {size: frequent for size, frequent, *_ in rows if frequent}
    passes.goal.check(sizes, final=True)
    for size, frequent, candidates, pruned, made in rows:
        work.record(Level(size, frequent, candidates, pruned, passes=made))
    coded = passes.step("coded", sets=passes.frequent(counted), vocabulary=goal.vocabulary)
    itemsets = Itemsets(coded, sizes, passes.goal.min_count)
    return itemsets if goal.keep == "all" else condense(work, itemsets, goal)


def _under_top(first: Passes, method: Method, top: int) -> tuple[Passes, Name | Sql]:
    """Try a little under the threshold that one chunk suggests, and move it if that misses."""
    work, chunks, goal = first.work, first.chunks, first.goal
    most = min(trial_limit(top) + first.slots, goal.max_found)
    in_one = first.survey("floor", top)
    low, fits = goal.min_count, None  # The threshold is in this range.
    trial = max(low, int((in_one - 1) * chunks.number * 0.9))
    while True:
        passes = Passes(work, chunks, replace(goal, min_count=trial, max_found=most))
        try:
            counted = method(passes)
            passes.check(counted)
        except TooManyPatterns:
            if most == goal.max_found and first.slots + top > most:
                raise
            low = trial + 1
            trial = (low + fits) // 2 if fits else 2 * trial
            continue
        values = {"sets": passes.frequent(counted), "top": top}
        first_out = work.run("frequent/chunked/first_out", **values)
        if first_out or trial == low:
            min_count = first_out[0][0] + 1 if first_out else trial
            return Passes(work, chunks, replace(goal, min_count=min_count)), counted
        fits, trial = trial, max(low, int(trial * 0.7))
